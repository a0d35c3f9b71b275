"""What the agent reads at the start of a run."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from brain import calendar
from brain.calendar import Status
from brain.documents import lessons
from brain.findings import Code, CodedRefusal, Finding
from brain.snapshot import Snapshot
from brain.words import stems

# Tokenizers differ and none is at hand. French prose takes more than this, and references less.
CHARACTERS_PER_TOKEN = 3
DEFAULT_BUDGET = 1800  # tokens: a ceiling, which holds the longest files that the checks accept
PAST_DAYS = 3
_DAY_LIMIT = 150
_LESSONS_LIMIT = 900
_SHARED_LIMIT = 400
_DAYS, _LESSONS, _SHARED = "# Derniers jours", "# Leçons", "# Règles partagées"


@dataclass(frozen=True)
class Request:
    """What selects the lessons and shared rules. None of it is copied into the briefing."""

    text: str = ""
    jobs: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()


@dataclass(frozen=True)
class Briefing:
    commit: str
    text: str
    lessons: tuple[str, ...]

    @property
    def tokens(self) -> int:
        return _tokens(self.text)


def briefing(
    snapshot: Snapshot, today: date, request: Request, budget: int = DEFAULT_BUDGET
) -> Briefing:
    in_force = snapshot.in_force(today)
    core = in_force.always_read
    room = budget * CHARACTERS_PER_TOKEN - len(core)
    if room < 0:
        details = {"needed": _tokens(core), "budget": budget}
        raise CodedRefusal(Finding(Code.BUDGET_TOO_SMALL, details=details))
    cues = {*stems(request.text), *lessons.cues(request.jobs, request.categories)}
    relevant = _relevant_lessons(snapshot, cues)
    shared, recent = _relevant_shared(in_force, cues), _recent_days(snapshot, today)

    # Room goes first to what bears on this request, whatever the order of reading.
    lesson_lines = _fitting(_LESSONS, relevant, min(room, _LESSONS_LIMIT))
    room -= len(lesson_text := _section(_LESSONS, lesson_lines))
    day_lines = _fitting(_DAYS, recent, room)
    room -= len(day_text := _section(_DAYS, day_lines))
    shared_lines = _fitting(_SHARED, shared, min(room, _SHARED_LIMIT))
    return Briefing(
        commit=snapshot.commit,
        text=core + day_text + lesson_text + _section(_SHARED, shared_lines),
        lessons=tuple(relevant[line] for line in lesson_lines),
    )


def _relevant_lessons(snapshot: Snapshot, cues: set[str]) -> dict[str, str]:
    """Texts and their paths: the best match first, then the most recent."""
    ranked = []
    for path, lesson in snapshot.lessons.items():
        score = sum(len(trigger) for trigger in lesson.triggers if trigger <= cues)
        if score and not lesson.replacement:
            ranked.append((score, lesson.learned_on or date.min, path, lesson.text))
    return {text: path for *_, path, text in sorted(ranked, reverse=True)}


def _relevant_shared(snapshot: Snapshot, cues: set[str]) -> list[str]:
    scores = {rule: len(words & cues) for rule, words in snapshot.shared_rules.items()}
    return sorted(filter(scores.get, scores), key=lambda rule: -scores[rule])


def _recent_days(snapshot: Snapshot, today: date) -> list[str]:
    days = calendar.days(snapshot, today - timedelta(days=PAST_DAYS), today)
    return [f"{day.day} : {_summary(snapshot, day, today)}" for day in reversed(days)]


def _summary(snapshot: Snapshot, day: calendar.Day, today: date) -> str:
    if day.status is Status.RECORDED:
        log = snapshot.days[day.day]
        summary = f"{len(log.records)} événement(s)"
        for fact, count in log.highlights:
            if len(longer := f"{summary} ; {fact} ×{count}") <= _DAY_LIMIT:
                summary = longer
        return summary
    if day.day == today:
        return "rien de noté pour l'instant"
    return "aucune demande" if day.status is Status.QUIET else "inconnu, aucune trace"


def _fitting(title: str, lines: Iterable[str], room: int) -> list[str]:
    """The whole lines that fit in `room`: half a rule may say its opposite."""
    kept: list[str] = []
    room -= len(f"\n{title}")
    for line in lines:
        if (size := len(f"\n- {line}")) <= room:
            kept.append(line)
            room -= size
    return kept


def _section(title: str, lines: list[str]) -> str:
    return "\n- ".join([f"\n{title}", *lines]) if lines else ""


def _tokens(text: str) -> int:
    return -(-len(text) // CHARACTERS_PER_TOKEN)
