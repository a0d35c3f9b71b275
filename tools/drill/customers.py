"""Customers who write by form or by mail, and try again until the workshop has their message."""

import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import lxml.html

from tests.mail.mails import mail
from tools.drill import plan
from tools.drill.stages import PATIENCE


class Customers(ThreadPoolExecutor):
    def __init__(self, stage, seed):
        super().__init__(4)
        self.stage, self.waiting, self._sent = stage, list(stage.requests), []
        self._seed = seed
        self.turned_back, self.unreachable, self.bad_pages = [], [], []
        stage.site.http.get("/")
        self._http = stage.site.http

    def send(self, count=1, by_form=False):
        """The next requests, without waiting. With `by_form`, the next that use the form."""
        for _ in range(count):
            while not (fit := [each for each in self.waiting if not (by_form and each.by_mail)]):
                # On a slow machine, the faults can need more requests than were asked for.
                self.stage.requests.append(plan.request(self._seed, len(self.stage.requests)))
                self.waiting.append(self.stage.requests[-1])
            request = fit[0]
            self.waiting.remove(request)
            self._sent.append(self.submit(self._write, request))

    def wait(self):
        for future in self._sent:
            future.result()

    def _write(self, request):
        for _ in range(1 + request.is_sent_twice):
            (self._by_mail if request.by_mail else self._by_form)(request)

    def _by_mail(self, request):
        headers = {"Message-ID": f"<{request.number}@example.com>", "Subject": "Devis"}
        self.stage.mailbox.deliver(mail(request.text, From=request.email, **headers))

    def _by_form(self, request):
        fields = {"message": request.text, "email": request.email, "nonce": request.number}
        fields["csrfmiddlewaretoken"] = self._http.cookies["csrftoken"]
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                page = self._http.post("/", data=fields, timeout=PATIENCE)
            except httpx2.TransportError:
                self.unreachable.append(request.number)
            else:
                if page.status_code == 302:
                    return
                if page.status_code == 503 and (offered := _form_in(page, request.text)):
                    self.turned_back.append(request.number)
                    fields = offered  # as the page's own button would send it
                else:
                    self.bad_pages.append((request.number, page.status_code))
            time.sleep(0.5)
        raise TimeoutError(f"the site never took request {request.number}")


def _form_in(page, text):
    forms = [dict(form.form_values()) for form in lxml.html.fromstring(page.text).forms]
    return next((fields for fields in forms if fields.get("message") == text), None)
