import json
from datetime import datetime, timedelta
from decimal import Decimal

from django.template import Library
from django.utils import timezone
from django.utils.formats import time_format
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from quoting.catalogue import explain
from quoting.desk import reasons
from quoting.enquiries.customers import readable_phone
from quoting.workshop import figures
from quoting.workshop.figures import long_date

register = Library()
register.filter("euros", figures.euros)
register.filter("figure", figures.figure)
register.filter("percent", figures.percent)
register.filter("cents", lambda amount: figures.euros(round(Decimal(amount), 2)))
register.filter("steps", explain.steps)
register.filter("reasons", reasons.of)
register.filter("day", long_date, expects_localtime=True)
register.filter("causes", explain.causes_in_words)
register.filter("phone", readable_phone)


@register.filter
def age(moment: datetime) -> str:
    is_fresh = timezone.now() - moment < timedelta(minutes=1)
    return _("just now") if is_fresh else timesince(moment, depth=1)


@register.filter(expects_localtime=True)
def moment(at: datetime) -> str:
    return _("%(day)s at %(time)s") % {"day": long_date(at), "time": time_format(at, "H:i")}


@register.filter
def signed(amount: Decimal | str) -> str:
    """Nothing for no difference."""
    difference = Decimal(amount)
    return f"{'+' if difference > 0 else ''}{figures.euros(difference)}" if difference else ""


@register.filter
def readable(value: object) -> str:
    """Text as it is and data as indented JSON; the template still escapes both."""
    text = value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()  # a model can write half a character
