import json
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from quoting.evaluation import cases, evaluations, running, score_wording, scores, stored_cases
from quoting.evaluation.case_wording import CaseDescriber
from quoting.evaluation.models import Evaluation, StoredCase
from quoting.runs import model_host
from quoting.web import downloads
from quoting.web.fields import Line, Whole
from quoting.web.owner.access import actor, owner_action, owner_page
from quoting.web.owner.pages import number_asked
from quoting.web.site import numbers_in
from quoting.workshop.errors import Refused
from quoting.workshop.files import MEGABYTE, as_text
from quoting.workshop.versions import Version


class RunForm(forms.Form):
    all_optional = True

    model = Line(
        _("Model"), _("One that your host serves. Empty runs the built-in reader."), max_length=300
    )
    repeat = Whole(_("Repeats of each case"), min_value=1, max_value=running.MAX_REPEAT, initial=1)


@owner_page
def index(request: HttpRequest, version: Version) -> HttpResponse:
    form = RunForm(request.POST or None, initial={"model": model_host.model_name(version.config)})
    try:
        if form.is_valid():
            started = evaluations.start(**form.cleaned_data, actor=actor(request))
            return redirect("owner:run", started.pk)
    except Refused as error:
        form.add_error(None, str(error))
    recent = Evaluation.objects.reverse()[:10]
    page = Paginator(StoredCase.objects.reverse(), 25).get_page(request.GET.get("page"))
    shown = (cases.Case.model_validate(stored.document) for stored in page)
    describer = CaseDescriber(version.config)
    context = {
        "form": form,
        "runs": [(run, scores.summary(evaluations.results_of(run))) for run in recent],
        "page": page,
        "cases": [(case, describer.expected(case.expect)) for case in shown],
    }
    return render(request, "owner/cases.html", context)


@owner_page
def run(request: HttpRequest, version: Version, pk: int) -> HttpResponse:
    evaluation = get_object_or_404(Evaluation, pk=pk)
    others = Evaluation.objects.filter(due_at=None).exclude(pk=pk).reverse()
    results = evaluations.results_of(evaluation)
    context: dict[str, Any] = {"run": evaluation, "others": others.defer("results")[:20]}
    if evaluation.due_at:
        return render(request, "owner/run.html", context)
    asked = number_asked(request, "against")
    other = others.filter(pk=asked) if asked else others.filter(pk__lt=pk)
    if against := other.first():
        pair = context["compared"] = sorted((against, evaluation), key=lambda each: each.pk)
        changes = scores.compare(*map(evaluations.results_of, pair))._asdict()
        context["changes"] = [
            (score_wording.CHANGES[kind], names) for kind, names in changes.items()
        ]
    describer = CaseDescriber(version.config)
    said = {case.id: case for case in stored_cases.stored()}
    failed = {result.id: result for result in results if not result.passed}.values()
    context |= {
        "against": against,
        "figures": score_wording.figures(scores.summary(results)),
        "failures": [
            {
                "result": result,
                "verdict": score_wording.verdict(result),
                "case": (case := said.get(result.id)),
                "expected": describer.expected(case.expect) if case else [],
                "given": describer.given(result),
            }
            for result in sorted(failed, key=lambda result: not result.sound)
        ],
    }
    return render(request, "owner/run.html", context)


@owner_action
def change(request: HttpRequest, version: Version) -> None:
    if file := request.FILES.get("file"):
        if (file.size or 0) > cases.MAX_MEGABYTES * MEGABYTE:
            message = _("%(path)s is larger than the limit of %(limit)d MB.")
            raise Refused(message % {"path": file.name, "limit": cases.MAX_MEGABYTES})
        text = as_text(file.read(), file.name or "")
        stored_cases.add(cases.parse(text, to_keep=True), actor(request))
        messages.success(request, _("Saved."))
    elif name := request.POST.get("remove", ""):
        stored_cases.remove(name, actor(request))
    for number in numbers_in(request, "stop"):
        evaluations.stop(number)


@owner_page
def download(request: HttpRequest, version: Version) -> HttpResponse:
    documents = StoredCase.objects.values_list("document", flat=True)
    lines = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in documents)
    return downloads.untrusted(lines.encode(), "cas.jsonl")
