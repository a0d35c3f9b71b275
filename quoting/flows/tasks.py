"""`shared_task` is woken through the broker, and `every` comes round by the clock."""

from celery import shared_task

from quoting.audit import checkpoint
from quoting.flows import answering, preparation
from quoting.flows.evaluation import evaluations
from quoting.flows.memory import routine
from quoting.flows.models import Evaluation, ImportJob, Run
from quoting.flows.personal import retention
from quoting.flows.post import delivery, mailbox, notices
from quoting.flows.prices import folders, imports, waiting
from quoting.flows.processes import leases
from quoting.flows.processes.periodic import every


@shared_task(name="answer")
def answer(run_id: int) -> None:
    answering.answer(run_id)


@shared_task(name="roll_call")
def roll_call() -> None:
    """Taking the message is the answer; see heartbeats.py."""


@every(5)
def sweep() -> None:
    leases.sweep(Run.objects.all(), "answer")
    leases.sweep(ImportJob.objects.all(), "import_list")
    leases.sweep(Evaluation.objects.all(), "evaluate")


@every(3)
def prepare() -> None:
    preparation.for_the_workshop(preparation.prepare)


@every(10, needs_data_folder=True)
def train_for_the_site() -> None:
    """The site may have no worker beside it, and drafts for other assistants by itself."""
    preparation.for_the_workshop(preparation.train)


@every(10)
def reprice_waiting() -> None:
    waiting.reprice_after_a_change()


@shared_task(name="import_list")
def import_list(job_id: int) -> None:
    imports.work(job_id)


@every(15, needs_data_folder=True)
def watch_folders() -> None:
    folders.watch()


@shared_task(name="deliver")
@every(5)
def deliver() -> None:
    delivery.deliver()


@shared_task(name="fetch_mail")
@every(5)
def fetch_mail() -> None:
    mailbox.fetch()


@every(10)
def follow_up() -> None:
    notices.follow_up()


@every(10, needs_data_folder=True)
def tend_memory() -> None:
    routine.tend()


@every(2, needs_data_folder=True)
def advance_checkpoint() -> None:
    checkpoint.start()  # in case another machine is about to write the first entry
    checkpoint.advance()


@every(300)
def apply_retention() -> None:
    retention.apply()


@shared_task(name="evaluate")
def evaluate(evaluation_id: int) -> None:
    evaluations.work(evaluation_id)
