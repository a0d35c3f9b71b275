"""The configuration as TOML."""

import tomllib
from decimal import Decimal
from typing import Any

import tomli_w
from django.utils.translation import gettext as _
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused


def parse(text: str) -> Configuration:
    try:
        document = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise Refused(_("This is not valid TOML: %s.") % error) from error
    except RecursionError as error:
        raise Refused(_("This file is nested too deeply to be a configuration.")) from error
    try:
        return Configuration.model_validate(document)
    except ValidationError as error:
        problems = (
            f"{_where(problem, document)}{_what(problem)}"
            for problem in error.errors()
            # A list whose items are wrong is also reported as too short.
            if problem["type"] != "too_short" or not problem["input"]
        )
        raise Refused("\n".join(problems)) from error


def dump(configuration: Configuration) -> str:
    return tomli_w.dumps(_tidy(configuration.model_dump(by_alias=True, exclude_none=True)))


def _tidy(value: Any) -> Any:
    """Write 48 rather than 48.0, and leave out empty lists so that tables can be appended."""
    match value:
        case dict():
            return {key: _tidy(inner) for key, inner in value.items() if inner != ()}
        case tuple():
            return [_tidy(inner) for inner in value]
        case Decimal() if value == int(value):
            return int(value)
    return value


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
        "string_type": _("must be text between quotes"),
    }
    wording = known.get(problem["type"])
    return wording % problem.get("ctx", {}) if wording else problem["msg"]
