from celery import shared_task

from quoting.flows import answering, folders, imports, leases, waiting
from quoting.flows.memory import routine
from quoting.flows.models import ImportJob, Run
from quoting.flows.post import delivery, mailbox, notices


@shared_task(name="answer")
def answer(run_id: int) -> None:
    answering.answer(run_id)


@shared_task(name="sweep")
def sweep() -> None:
    leases.sweep(Run.objects.all(), "answer")
    leases.sweep(ImportJob.objects.all(), "import_list")


@shared_task(name="reprice_waiting")
def reprice_waiting() -> None:
    waiting.reprice_after_a_change()


@shared_task(name="import_list")
def import_list(job_id: int) -> None:
    imports.work(job_id)


@shared_task(name="watch_folders")
def watch_folders() -> None:
    folders.watch()


@shared_task(name="deliver")
def deliver() -> None:
    delivery.deliver()


@shared_task(name="fetch_mail")
def fetch_mail() -> None:
    mailbox.fetch()


@shared_task(name="follow_up")
def follow_up() -> None:
    notices.follow_up()


@shared_task(name="tend_memory")
def tend_memory() -> None:
    routine.tend()
