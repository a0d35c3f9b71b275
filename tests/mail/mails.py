"""Building the mails that the tests read."""

from base64 import encodebytes
from io import BytesIO

from PIL import Image

HEADERS = {
    "From": "Léa Payet <lea.payet@example.com>",
    "To": "Atelier <atelier@example.org>",
    "Subject": "Devis vélo",
    "Date": "Sat, 02 Jan 2027 19:04:00 +0400",
    "Message-ID": "<1@example.com>",
    "Content-Type": "text/plain; charset=utf-8",
}
REPLY = {"Subject": "Re: Votre demande", "In_Reply_To": "<question@example.org>"}
HTML = {"Content_Type": "text/html; charset=utf-8"}


def part(body, **headers):
    """An underscore in a header's name is a hyphen, and None leaves the header out."""
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    head = "".join(f"{name}: {value}\n" for name, value in named.items() if value is not None)
    content = body if isinstance(body, bytes) else body.encode()
    return f"{head}\n".encode(errors="surrogateescape") + content


def mail(body="Ma chaîne saute.", **headers):
    return part(body, **HEADERS | headers)


def multipart(subtype, *parts, build=mail, **headers):
    boundary = f"=_{subtype.partition(';')[0]}_{sum(map(len, parts))}_="
    body = b"".join(f"--{boundary}\n".encode() + each + b"\n" for each in parts)
    content_type = f'multipart/{subtype}; boundary="{boundary}"'
    return build(body + f"--{boundary}--\n".encode(), Content_Type=content_type, **headers)


def text(body, subtype="plain"):
    return part(body, Content_Type=f"text/{subtype}; charset=utf-8")


def file(content, content_type, **headers):
    encoding = {"Content_Type": content_type, "Content_Transfer_Encoding": "base64"}
    return part(encodebytes(content), **encoding, **headers)


def picture(width, height):
    Image.new("RGB", (width, height), "teal").save(content := BytesIO(), "PNG")
    return content.getvalue()
