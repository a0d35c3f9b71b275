"""Why a configuration is not valid, in plain words and with the place of each problem."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from quoting.workshop.errors import Refused

_SAID_AS = {
    "tuple_type": "list_type",
    "dict_type": "model_type",
    "decimal_type": "decimal_parsing",
    "finite_number": "decimal_parsing",
    "date_from_datetime_parsing": "date_type",
    "int_parsing": "int_type",
    "int_from_float": "int_type",
    "bool_parsing": "bool_type",
}


class FieldError(ValueError):
    """An error of a rule over several fields, with the field beside which to show it."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class Problem(NamedTuple):
    path: list[str]
    text: str
    spans_fields: bool  # its text then names the file's keys, which a form does not show


class Invalid(Refused):
    def __init__(self, error: ValidationError, document: object) -> None:
        # A list whose items are wrong is also reported as too short.
        found = [
            each for each in error.errors() if each["type"] != "too_short" or not each["input"]
        ]
        super().__init__("\n".join(f"{_where(each, document)}{_what(each)}" for each in found))
        self.problems = [_problem(each) for each in found]


def _problem(details: ErrorDetails) -> Problem:
    field = getattr(details.get("ctx", {}).get("error"), "field", None)
    path = [step for step in (*details["loc"], field) if isinstance(step, str)]
    return Problem(path, _what(details), spans_fields=bool(field))


def _where(problem: ErrorDetails, document: Any) -> str:
    """`job[chaine].minutes: `, naming a table by its key where it has one."""
    path = ""
    for step in problem["loc"]:
        if isinstance(step, int):
            document = document[step]
            name = document.get("key", document.get("name")) if isinstance(document, dict) else None
            path += f"[{name or step + 1}]"
        else:
            document = document.get(step) if isinstance(document, dict) else None
            path += f".{step}"
    return f"{path[1:]}: " if path else ""


def _what(problem: ErrorDetails) -> str:
    known = {
        "missing": _("this key is required"),
        "extra_forbidden": _("unknown key"),
        "value_error": "%(error)s",
        "literal_error": _("must be %(expected)s"),
        "greater_than": _("must be above %(gt)s"),
        "greater_than_equal": _("must be at least %(ge)s"),
        "less_than": _("must be below %(lt)s"),
        "less_than_equal": _("must be at most %(le)s"),
        "decimal_parsing": _("must be a number, such as 6.5"),
        "int_type": _("must be a whole number"),
        "bool_type": _("must be true or false"),
        "string_too_long": _("must have at most %(max_length)s characters"),
        "decimal_max_places": _("must have at most %(decimal_places)s decimals"),
        "string_too_short": _("must have at least %(min_length)s characters"),
        "too_short": _("cannot be empty"),
        "too_long": _("must have at most %(max_length)s items"),
        "string_type": _("must be text between quotes"),
        "list_type": _("must be a list, between [ and ]"),
        "model_type": _("must hold keys and their values"),
        "date_type": _("must be a date, such as 2027-01-31"),
    }
    # Pydantic's own messages are English, and name our classes.
    kind, context = _SAID_AS.get(problem["type"], problem["type"]), problem.get("ctx", {})
    wording = known.get(kind) or _("is not in the expected form")
    if "expected" in context:
        either = _("or")
        context = context | {"expected": context["expected"].replace("' or '", f"' {either} '")}
    return wording % context
