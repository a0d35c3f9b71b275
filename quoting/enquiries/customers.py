"""Telling that two requests come from one person."""

import re
from typing import NamedTuple

import phonenumbers
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from quoting.enquiries.models import Customer
from quoting.workshop.errors import Refused

_PLAIN_NAME = re.compile(r"(?:[^\W\d_]+(?:['’-][^\W\d_]+){0,2}[.,]?(?: |$)){0,4}")


class Contact(NamedTuple):
    name: str = ""
    email: str = ""
    phone: str = ""


def international(phone: str, territory: str) -> str:
    """The number in E.164 form, read as dialled from the workshop's territory."""
    if not phone:
        return ""
    # The overseas departments and the mainland dial each other's ten digits as they are.
    regions = (territory, "FR", "RE", "YT", "GP", "MQ", "GF")
    readings = []
    for region in regions:
        try:
            readings.append(phonenumbers.parse(phone, region))
        except phonenumbers.NumberParseException:
            continue
    for test in (phonenumbers.is_valid_number, phonenumbers.is_possible_number):
        if number := next(filter(test, readings), None):
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    raise Refused(_("“%s” does not look like a phone number.") % phone)


def readable_phone(phone: str) -> str:
    """A stored number, spaced as people write it."""
    spaced = phonenumbers.PhoneNumberFormat.INTERNATIONAL
    return phone and phonenumbers.format_number(phonenumbers.parse(phone), spaced)


def is_plain_name(name: str) -> bool:
    """True if the name is too short and bare to carry a message or an address."""
    return len(name) <= 50 and bool(_PLAIN_NAME.fullmatch(name))


def customer_for(contact: Contact) -> Customer:
    details = contact._replace(email=contact.email.lower())._asdict()
    try:
        Customer(**details).clean_fields()
    except ValidationError as error:
        field, problems = next(iter(error.message_dict.items()))
        raise Refused(f"{field}: {problems[0]}") from error
    known = (contact.email or contact.phone) and Customer.objects.filter(**details).first()
    return known or Customer.objects.create(**details)


def contact_of(customer: Customer) -> Contact:
    return Contact(customer.name, customer.email, customer.phone)


def same_person(contact: Contact) -> QuerySet[Customer]:
    """The customers with this email or phone; none if the contact has neither."""
    same = Q(pk__in=[])
    if contact.email:
        same |= Q(email=contact.email.lower())
    if contact.phone:
        same |= Q(phone=contact.phone)
    return Customer.objects.filter(same)
