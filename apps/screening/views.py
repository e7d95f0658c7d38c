from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only
from apps.accounts.middleware import back
from apps.campus.current import current_round
from apps.campus.models import Round
from apps.committee.listing import is_complete, mark_complete
from apps.screening import services
from apps.screening.forms import OptionsForm
from apps.screening.labels import INPUTS
from apps.screening.models import Options, Run
from apps.screening.report import Report, changed_inputs
from apps.screening.sections import SECTIONS


@office_only
def index(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    if round is None:
        return render(request, "screening/index.html")
    job, run = services.latest_job(round), round.runs.first()
    context = {
        "round": round,
        **(_report(run) if run else {}),
        "job": job,
        "earlier_runs": round.runs.select_related("actor").only("round", "actor", "finished_at")[1:20],
        "changed": [INPUTS[name] for name in changed_inputs(run)] if run and round.is_open else [],
    }
    return render(request, "screening/index.html", context)


@office_only
def run_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    return render(request, "screening/run.html", _report(run))


@office_only
def section(request: SignedInRequest, pk: int, name: str) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    if name not in SECTIONS:
        raise Http404
    context = {**_report(run), "section": name, **SECTIONS[name].context(run, request.GET)}
    return render(request, f"screening/sections/{name}.html", context)


@require_POST
@office_only
def start_study(request: SignedInRequest, pk: int) -> HttpResponse:
    services.start_study(request.user, get_object_or_404(Run, pk=pk))
    return redirect("screening:section", pk, "study")


@require_POST
@office_only
def start(request: SignedInRequest, pk: int) -> HttpResponse:
    services.start_run(request.user, get_object_or_404(Round, pk=pk))
    return _to_index(pk)


@office_only
def options(request: SignedInRequest, pk: int) -> HttpResponse:
    round = get_object_or_404(Round, pk=pk)
    form = OptionsForm(request.POST or None, instance=Options.of(round))
    if form.is_valid():
        services.save_options(request.user, form.options())
        messages.success(request, gettext("The options are saved. They apply from the next run."))
        return _to_index(pk)
    context = {"round": round, "form": form, "list_is_complete": is_complete(round)}
    return render(request, "screening/options.html", context)


@require_POST
@office_only
def list_completeness(request: SignedInRequest, pk: int) -> HttpResponse:
    mark_complete(request.user, get_object_or_404(Round, pk=pk), complete="complete" in request.POST)
    return back(request)


def _report(run: Run) -> dict[str, Any]:
    return {"run": run, "report": Report(run), "sections": SECTIONS}


def _to_index(round_id: int) -> HttpResponse:
    return redirect(reverse("screening:index", query={"round": round_id}))
