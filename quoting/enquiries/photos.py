"""Photos are redrawn, so that nothing but the picture is kept: no location, no script."""

import io
from typing import IO

from django.utils.translation import gettext as _
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from quoting.workshop.errors import Refused

MAX_PHOTOS = 5
MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 64
LONGEST_SIDE = 2000

register_heif_opener()


def redraw(
    file: IO[bytes], name: str, size: int, longest_side: int = LONGEST_SIDE, quality: int = 85
) -> bytes:
    limits = {"name": name, "megabytes": MAX_MEGABYTES, "megapixels": MAX_MEGAPIXELS}
    too_large = _(
        "“%(name)s” is too large: a photo may have %(megabytes)d MB and %(megapixels)d megapixels."
    )
    if size > MAX_MEGABYTES * 1024 * 1024:
        raise Refused(too_large % limits)
    try:
        with Image.open(file, formats=["JPEG", "PNG", "WEBP", "HEIF"]) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
                raise Refused(too_large % limits)
            image.thumbnail((longest_side, longest_side))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise Refused(too_large % limits) from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        message = _("“%s” is not a photo that we can read (JPEG, PNG, WebP or HEIC).")
        raise Refused(message % name) from error
    picture = Image.new("RGB", upright.size, "white")
    picture.paste(upright, mask=upright)
    output = io.BytesIO()
    picture.save(output, "JPEG", quality=quality)
    return output.getvalue()


def reduced(jpeg: bytes, longest_side: int) -> bytes:
    return redraw(io.BytesIO(jpeg), "", len(jpeg), longest_side, quality=75)
