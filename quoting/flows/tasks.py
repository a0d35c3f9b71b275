from celery import shared_task

from quoting.flows import answering, leases


@shared_task(name="answer")
def answer(run_id: int) -> None:
    answering.answer(run_id)


@shared_task(name="sweep")
def sweep() -> None:
    leases.sweep()
