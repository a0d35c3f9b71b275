"""Customers who write by form or by mail, and try again until the workshop has their message."""

import time
from concurrent.futures import Future, ThreadPoolExecutor

import httpx2
import lxml.html

from tests.mail.mails import mail
from tools.drill import plan
from tools.drill.deployments import TIMEOUT_SECONDS, Deployment


class Customers(ThreadPoolExecutor):
    def __init__(self, deployment: Deployment, seed: int) -> None:
        super().__init__(4)
        self.deployment, self.waiting, self._seed = deployment, list(deployment.requests), seed
        self._sent: list[Future[None]] = []
        self.refused: list[int] = []  # with a 503 that gave the text back
        self.unreachable: list[int] = []
        self.bad_pages: list[tuple[int, int]] = []
        deployment.site.http.get("/")
        self._http = deployment.site.http

    def send(self, count: int = 1, by_form: bool = False) -> None:
        """Send the next requests, without waiting. With `by_form`, the next that use the form."""
        for _ in range(count):
            while not (fit := [each for each in self.waiting if not (by_form and each.by_mail)]):
                # On a slow machine, the faults can need more requests than were asked for.
                self.deployment.requests.append(
                    plan.request(self._seed, len(self.deployment.requests))
                )
                self.waiting.append(self.deployment.requests[-1])
            request = fit[0]
            self.waiting.remove(request)
            self._sent.append(self.submit(self._write, request))

    def wait(self) -> None:
        for future in self._sent:
            future.result()

    def _write(self, request: plan.Request) -> None:
        for _ in range(1 + request.is_sent_twice):
            (self._by_mail if request.by_mail else self._by_form)(request)

    def _by_mail(self, request: plan.Request) -> None:
        headers = {"Message-ID": f"<{request.number}@example.com>", "Subject": "Devis"}
        self.deployment.mailbox.deliver(mail(request.text, From=request.email, **headers))

    def _by_form(self, request: plan.Request) -> None:
        fields = {"message": request.text, "email": request.email, "nonce": str(request.number)}
        fields["csrfmiddlewaretoken"] = self._http.cookies["csrftoken"]
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            try:
                page = self._http.post("/", data=fields, timeout=TIMEOUT_SECONDS)
            except httpx2.TransportError:
                self.unreachable.append(request.number)
            else:
                if page.status_code == 302:
                    return
                if page.status_code == 503 and (offered := _form_in(page, request.text)):
                    self.refused.append(request.number)
                    fields = offered  # as the page's own button would send it
                else:
                    self.bad_pages.append((request.number, page.status_code))
            time.sleep(0.5)
        raise TimeoutError(f"the site never took request {request.number}")


def _form_in(page: httpx2.Response, text: str) -> dict[str, str] | None:
    forms = [dict(form.form_values()) for form in lxml.html.fromstring(page.text).forms]
    return next((fields for fields in forms if fields.get("message") == text), None)
