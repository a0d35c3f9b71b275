"""What a customer can be asked. The model picks keys; the words are ours and the owner's."""

from typing import TypedDict

from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from quoting.workshop.configuration import Configuration
from quoting.workshop.sections import Fit

GENERAL = {
    "description": _("Could you describe the problem, or the work that you would like done?"),
    "photo": _("Could you send a photo of the part concerned?"),
}
MAX_CHOICES = 12


class Question(TypedDict):
    key: str
    text: str
    choices: list[str]


def askable(config: Configuration) -> list[str]:
    return [*(fit.key for fit in config.fit if fit.required), *GENERAL]


def question(key: str, config: Configuration) -> Question:
    """The question for this key, in the active language."""
    if key in GENERAL:
        return Question(key=key, text=str(GENERAL[key]), choices=[])
    fit = config.fits[key]
    text = (get_language() == "en" and fit.question_en) or fit.question
    return Question(key=key, text=text, choices=_choices(fit))


def _choices(fit: Fit) -> list[str]:
    """The answers to offer, in the fit's own words, since choosing one is like typing it."""
    choices = []
    for value, phrases in fit.values.items():
        shared = {phrase for other in fit.values if other != value for phrase in fit.values[other]}
        phrase = next((phrase for phrase in phrases if phrase not in shared), value)
        # `700x` finds sizes well but reads badly; its key, `700`, is what people know.
        unfinished = phrase.startswith(value) and len(phrase) == len(value) + 1
        choices.append(value if unfinished else phrase)
    return choices if len(choices) <= MAX_CHOICES else []
