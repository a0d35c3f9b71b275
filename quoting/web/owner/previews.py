"""A change that would move a recent quote is shown first, and saved only when it is confirmed."""

from base64 import b64decode, b64encode
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render

from quoting.audit.log import audited
from quoting.evaluation import effects
from quoting.web.owner import version_wording
from quoting.web.owner.access import View, back_address
from quoting.workshop import versions

SEEN = "effects_seen"
_OURS = (SEEN, "csrfmiddlewaretoken", "back")


def previewed(view: View) -> View:
    """For a view that waits on no network. It is run, then rolled back to show its effect."""

    @wraps(view)
    def guarded(request: HttpRequest, **named: Any) -> HttpResponseBase:
        if request.method != "POST" or not versions.latest():
            return view(request, **named)
        _give_files_back(request)
        with audited():
            before = versions.current()
            response = view(request, **named)
            after = versions.current()
            # The digest names the very configuration whose effect was read.
            digest = versions.digest_of(after.config) if after != before else ""
            if not digest or request.POST.get(SEEN) == digest:
                return response
            replay = effects.of_configuration(before.config, after.config)
            if not replay.effects:
                return response
            changed = version_wording.of_version(after.number)
            transaction.set_rollback(True)
        list(messages.get_messages(request))  # spent unread: what they say has not happened
        _keep_files(request)
        typed = [(k, v) for k, values in request.POST.lists() for v in values if k not in _OURS]
        context = {
            "messages": [],
            "changes": changed,
            "replay": replay,
            "typed": typed,
            "digest": digest,
            "back": back_address(request),
        }
        return render(request, "owner/effects.html", context)

    return guarded


def _keep_files(request: HttpRequest) -> None:
    """A page cannot send a file again by itself."""
    kept = {}
    for name in request.FILES:
        file = request.FILES.getlist(name)[0]
        file.seek(0)
        kept[name] = [file.name, b64encode(file.read()).decode()]
    request.session["files"] = kept


def _give_files_back(request: HttpRequest) -> None:
    kept = request.session.pop("files", {})
    for field, (name, content) in kept.items() if SEEN in request.POST else ():
        request.FILES[field] = SimpleUploadedFile(name, b64decode(content))
