"""Photos are redrawn, so that nothing but the picture is kept: no location, no script."""

import io
import re
import threading
from typing import IO

from django.utils.translation import gettext as _
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from quoting.workshop.errors import Refused

MAX_PHOTOS = 5
MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 64
MAX_SCREEN_MEGAPIXELS = 25  # PNG and WebP: no camera makes them, and they take most room to decode
MAX_SCANS = 100  # a progressive JPEG has about ten, and each is a pass over the whole picture
LONGEST_SIDE = 2000

_SCAN = re.compile(rb"\xff\xda\x00[\x08\x0a\x0c\x0e]")
_one_at_a_time = threading.Lock()  # the largest takes 400 MB, which threads must not multiply

register_heif_opener()


def redraw(
    file: IO[bytes], name: str, size: int, longest_side: int = LONGEST_SIDE, quality: int = 85
) -> bytes:
    if size > MAX_MEGABYTES * 1024 * 1024:
        raise _too_large(name, MAX_MEGAPIXELS)
    file.seek(0)
    content = file.read()
    try:
        with _one_at_a_time:
            upright = _decoded(content, name, longest_side)
    except (Image.DecompressionBombError, MemoryError) as error:
        raise _too_large(name, MAX_MEGAPIXELS) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        message = _("“%s” is not a photo that we can read (JPEG, PNG, WebP or HEIC).")
        raise Refused(message % name) from error
    picture = Image.new("RGB", upright.size, "white")
    picture.paste(upright, mask=upright)
    output = io.BytesIO()
    picture.save(output, "JPEG", quality=quality)
    return output.getvalue()


def reduced(jpeg: bytes, longest_side: int) -> bytes:
    return redraw(io.BytesIO(jpeg), "", len(jpeg), longest_side, quality=75)


def _decoded(content: bytes, name: str, longest_side: int) -> Image.Image:
    with Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP", "HEIF"]) as image:
        megapixels = MAX_SCREEN_MEGAPIXELS if image.format in ("PNG", "WEBP") else MAX_MEGAPIXELS
        if image.width * image.height > megapixels * 1_000_000:
            raise _too_large(name, megapixels)
        if len(_SCAN.findall(content)) > MAX_SCANS:
            raise ValueError("too many scans")
        image.thumbnail((longest_side, longest_side))
        return ImageOps.exif_transpose(image).convert("RGBA")


def _too_large(name: str, megapixels: int) -> Refused:
    message = _(
        "“%(name)s” is too large: a photo may have %(megabytes)d MB and %(megapixels)d megapixels."
    )
    return Refused(message % {"name": name, "megabytes": MAX_MEGABYTES, "megapixels": megapixels})
