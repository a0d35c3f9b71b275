"""The files of a mail."""

import mimetypes
import re
from dataclasses import dataclass, field
from io import BytesIO

from PIL import Image

from quoting.mail.decoding import one_line
from quoting.mail.parsing import Part

UNKNOWN_TYPE = "application/octet-stream"
MAX_NAME = 100
_MAX_LOGO_BYTES = 100_000
_MAX_LOGO_SIDE = 200  # the shorter one, in pixels, so that a banner is a logo too
_TYPE = re.compile(r"[a-z0-9.+-]{1,20}/[a-z0-9.+_-]{1,79}")
_SIGNATURE_TYPE = re.compile(r"application/(x-)?(pkcs7-signature|pgp-signature|pgp-keys)")


@dataclass(frozen=True)
class Attachment:
    name: str
    content_type: str  # as the sender states it
    content: bytes = field(repr=False)
    is_decoration: bool = False

    @property
    def is_mail(self) -> bool:
        is_named_so = self.name.lower().endswith(".eml")
        return is_named_so or self.content_type in ("message/rfc822", "message/global")


def from_part(part: Part) -> Attachment:
    content_type, content = safe_type(part.get_content_type()), part.content
    is_decoration = bool(_SIGNATURE_TYPE.fullmatch(content_type)) or _is_logo(part, content)
    return Attachment(
        safe_name(stated_name(part), content_type), content_type, content, is_decoration
    )


def stated_name(part: Part) -> str:
    return part.parameter("filename", "content-disposition") or part.parameter("name")


def safe_type(content_type: str) -> str:
    return content_type if _TYPE.fullmatch(content_type) else UNKNOWN_TYPE


def safe_name(name: str, content_type: str) -> str:
    """The name without a folder, a leading dot or any character special to a disk or header."""
    name = one_line(name, 2000).replace("\\", "/").rpartition("/")[2]
    name = re.sub(r'[<>:"|?*]', "_", name).strip(". ")
    if len(name) > MAX_NAME:
        name = name[: MAX_NAME - 10] + name[-10:]
    return name or f"file{mimetypes.guess_extension(content_type) or ''}"


def _is_logo(part: Part, content: bytes) -> bool:
    """True for a small embedded picture. The size decides, since phones embed photos too."""
    is_embedded = "content-id" in part and part.get_content_disposition() != "attachment"
    if not is_embedded or len(content) > _MAX_LOGO_BYTES:
        return False
    try:
        with Image.open(BytesIO(content), formats=["PNG", "GIF", "JPEG", "WEBP"]) as image:
            return min(image.size) <= _MAX_LOGO_SIDE
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
