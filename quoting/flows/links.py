"""Absolute links, for text that is read away from the site."""

from django.conf import settings
from django.urls import reverse

DEFAULT_PORT = 8000


def remember_local_port(port: int) -> None:
    """So that other commands link to the site where it really runs."""
    (settings.DATA_FOLDER / "port").write_text(str(port))


def link(name: str, *arguments: object) -> str:
    site = settings.SITE_URL
    if not site:
        remembered = settings.DATA_FOLDER / "port"
        site = f"http://127.0.0.1:{remembered.read_text() if remembered.exists() else DEFAULT_PORT}"
    return site + reverse(name, args=arguments)
