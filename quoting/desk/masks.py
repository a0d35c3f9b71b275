"""Text as the usage journal may keep it."""

from collections.abc import Callable

from quoting.agent.masking import mask
from quoting.enquiries.models import Enquiry


def masker(enquiry: Enquiry) -> Callable[[str], str]:
    """A function that masks every possible name, since the journal outlives the request."""
    return lambda text: mask(text, [enquiry.customer.name])
