"""A purchase price whose label is on another line, such as a heading or a table's head."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from brain.privacy import shapes

_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")


def labelled_amounts(lines: Sequence[str]) -> list[int]:
    """The numbers, from 1, of the lines with an amount that another line labels as a cost."""
    labelled = {*_under_a_heading(lines), *_in_a_table(lines), *_in_a_list(lines)}
    amounts = {number for number in labelled if shapes.has_an_amount(lines[number - 1])}
    return sorted({*amounts, *_in_a_wrapped_sentence(lines)})


def _under_a_heading(lines: Sequence[str]) -> Iterator[int]:
    open_level = 0
    for number, line in enumerate(lines, 1):
        level = len(line) - len(line.lstrip("#"))
        if level and (not open_level or level <= open_level):
            open_level = level if shapes.names_a_cost(line) else 0
        elif open_level:
            yield number


def _in_a_table(lines: Sequence[str]) -> Iterator[int]:
    is_open = False
    for number, line in enumerate(lines, 1):
        is_open = line.lstrip().startswith("|") and (is_open or shapes.names_a_cost(line))
        if is_open:
            yield number


def _in_a_list(lines: Sequence[str]) -> Iterator[int]:
    open_depth = None  # of the line that introduces the list
    for number, line in enumerate(lines, 1):
        depth = len(line) - len(line.lstrip()) if _BULLET.match(line) else -1
        if open_depth is not None and (depth > open_depth or not line.strip()):
            yield number
        else:
            introduces = line.rstrip("* ").endswith(":") and shapes.names_a_cost(line)
            open_depth = depth if introduces else None


def _in_a_wrapped_sentence(lines: Sequence[str]) -> Iterator[int]:
    for number, (before, line) in enumerate(pairwise(lines), 2):
        if before.startswith("#") or _BULLET.match(line) or not shapes.has_an_amount(line):
            continue
        if shapes.states_a_cost(f"{before} {line.strip()}") and not shapes.states_a_cost(before):
            yield number
