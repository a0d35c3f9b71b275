"""The settings that the owner changes with one button."""

from quoting.workshop import editing


def pause(paused: bool, actor: str) -> None:
    editing.change(actor, lambda document: document["sending"].update(paused=paused))


def price_imports(by_rule: bool, actor: str) -> None:
    mode = "compute" if by_rule else "refuse"
    editing.change(actor, lambda document: document["territory"].update(imported_parts=mode))
