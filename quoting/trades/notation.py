"""The format of a pack's `notation.toml`: how its labels and sizes are spelt.

Patterns are regular expressions on lower-case ASCII, and match whole words. docs/trades.md
describes the format.
"""

from typing import Literal

from django.utils.translation import get_language
from pydantic import BaseModel, ConfigDict

Source = Literal["label", "message"]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Specification(Table):
    """One thing that a label can say of a part, and a customer of their machine."""

    key: str
    name: str
    name_en: str
    # fit: a mismatch is a fault. hint: a mismatch is a doubt, and a silent label is none.
    # wish: the label must say it if the customer does. niche: and the reverse as well.
    role: Literal["fit", "hint", "wish", "niche"]
    categories: tuple[str, ...] = ()  # none: every category that the pack does not describe
    # Whether the customer's silence leaves the fit unknown, given the parts that may fit.
    needed: Literal["never", "if_listed", "if_parts_differ"] = "never"
    not_needed_for: tuple[str, ...] = ()  # categories
    mentioned_by: str = ""  # in a message that gives no readable value, it makes one needed
    only_when: dict[str, str] = {}  # it is ignored unless the customer states these
    every_value: frozenset[str] = frozenset()  # a part that has them all suits any machine
    is_a_number: bool = False  # or a range of numbers; other values are sets of words
    unit: str = ""
    inches_below: float = 0  # a smaller number is in inches
    fits_within_percent: float = 0
    unsure_within_percent: float = 0
    same: dict[str, str] = {}  # other spellings of a value
    # By value, the pattern that states it. The first of several that start together wins.
    values: dict[str, str] = {}
    on_labels: dict[str, str] = {}
    in_messages: dict[str, str] = {}
    otherwise: dict[str, str] = {}  # read only if nothing else gave a value

    @property
    def title(self) -> str:
        return self.name_en if get_language() == "en" else self.name

    @property
    def is_a_preference(self) -> bool:
        """Whether a part with another value would still work, as one of another colour does."""
        return self.role == "wish" and self.needed == "never"


class Rule(Table):
    """A notation with figures in it. Its words are used up, even if it sets nothing."""

    match: str
    after: str = ""  # what must come just before, and is not used up
    sets: dict[str, str] = {}  # by specification, a value in which {1} is the first group
    otherwise: dict[str, str] = {}
    only: Source | None = None
    categories: tuple[str, ...] = ()  # of the labels that it is for


class Assumption(Table):
    """What a mechanic takes for granted when the customer does not say. The first one wins."""

    when: dict[str, str] = {}
    then: dict[str, str]


class PartNames(Table):
    category: str
    called: str
    others: str = ""  # other things that wholesalers file with it
    comes_in_pairs: bool = False


class Notation(Table):
    fragments: dict[str, str] = {}  # `<name>` in any pattern
    rewrite: tuple[tuple[str, str], ...] = ()  # pattern and replacement, applied first
    rule: tuple[Rule, ...] = ()
    specification: tuple[Specification, ...] = ()
    assume: tuple[Assumption, ...] = ()
    part: tuple[PartNames, ...] = ()
    brands: str = ""  # makers and models of parts, as words
    machines: str = ""  # makers and models of what is repaired, as words
