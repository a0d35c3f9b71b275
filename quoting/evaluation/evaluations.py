"""Runs of the workshop's own cases on a worker, kept so that two can be compared."""

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from quoting.agent.tool_specs import tool_specs
from quoting.audit.log import audited
from quoting.background import leases
from quoting.evaluation import running, stored_cases
from quoting.evaluation.models import Evaluation, StoredCase
from quoting.evaluation.scores import Result
from quoting.memory import published
from quoting.runs import model_host
from quoting.workshop import vault, versions
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused

MAX_SECONDS = 12 * 3600
MAX_ATTEMPTS = 3
RESULTS_PER_SAVE = 25  # results of the built-in reader


def start(model: str, repeat: int, actor: str) -> Evaluation:
    version = versions.current()
    running.model_named(model, version.config)
    if not (attempts := running.attempts_of(stored_cases.stored(), repeat)):
        raise Refused(_("There is no case to run yet."))
    with audited():
        if Evaluation.objects.filter(due_at__isnull=False).exists():
            raise Refused(_("A run is already in progress."))
        evaluation = Evaluation.objects.create(
            actor=actor,
            model=model,
            config_version=version.number,
            prompt=prompt_fingerprint(model, version.config),
            repeat=repeat,
            total=len(attempts),
            due_at=timezone.now() + leases.LEASE,
        )
        leases.wake_on_commit("evaluate", evaluation.pk)
    return evaluation


def stop(number: int) -> None:
    unfinished = Evaluation.objects.filter(pk=number, due_at__isnull=False)
    unfinished.update(due_at=None, lease="", problem=_("It was stopped before its end."))


def work(number: int) -> None:
    """Run an evaluation. After a crash it goes on from the last case that was stored."""
    if row := leases.claim(Evaluation.objects.filter(pk=number)):
        with leases.kept_alive(row, MAX_SECONDS):
            leases.attempt(row, _finish, _give_up, MAX_ATTEMPTS, retried=(Exception,))


def forget(cases: QuerySet[StoredCase]) -> None:
    """Deletes them and their results. A run in progress has read their words, and is stopped."""
    if not (names := set(cases.values_list("name", flat=True))):
        return
    StoredCase.objects.filter(name__in=names).delete()
    for row in Evaluation.objects.iterator():
        stop(row.pk)
        others = [result for result in row.results if result["id"] not in names]
        if others != row.results:
            Evaluation.objects.filter(pk=row.pk).update(results=others, total=len(others))


def results_of(evaluation: Evaluation) -> list[Result]:
    return [Result.model_validate(each) for each in evaluation.results]


def prompt_fingerprint(model: str, config: Configuration) -> str:
    memory = published.whole().in_force(config.today())
    in_force = (each for each in memory.lessons.values() if not each.replacement)
    lessons = sorted(
        repr((each.text, each.phrases, each.jobs, each.categories)) for each in in_force
    )
    read = (memory.always_read, *lessons, *memory.shared_rules)
    return vault.fingerprint(model, repr(tool_specs(config)), *read)


def is_untried(config: Configuration) -> bool:
    """The model, or what it reads, is not what any finished run of the cases had."""
    model = model_host.model_name(config)
    if not (model and StoredCase.objects.exists()):
        return False
    return not Evaluation.objects.filter(
        prompt=prompt_fingerprint(model, config), problem=""
    ).exists()


def _finish(row: Evaluation) -> None:
    try:
        _run(row)
    except Refused as error:
        _end(row, str(error))
    else:
        _end(row)


def _give_up(row: Evaluation) -> None:
    _end(row, _("It was stopped before its end."))


def _end(row: Evaluation, problem: str = "") -> None:
    leases.write(row, due_at=None, lease="", problem=problem, total=len(row.results))


def _run(row: Evaluation) -> None:
    version = versions.numbered(row.config_version)
    done = {(each["id"], each["attempt"]) for each in row.results}
    attempts = running.attempts_of(stored_cases.stored(), row.repeat)
    left = [(case, attempt) for case, attempt in attempts if (case.id, attempt) not in done]
    model = running.model_named(row.model, version.config)
    for result in running.run(left, model, version, row.actor):
        row.results.append(result.model_dump(mode="json"))
        if model or len(row.results) % RESULTS_PER_SAVE == 0:  # a paid call is never made twice
            leases.write(row, results=row.results)
    leases.write(row, results=row.results)
