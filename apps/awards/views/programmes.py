from django.contrib import messages
from django.db.models import Count, Sum
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only, staff_only
from apps.awards import programmes
from apps.awards.forms import ProgrammeForm, SplitForm, TrialForm
from apps.awards.models import Award, Programme
from apps.awards.models.payments import among
from apps.awards.proposal import Line, digest, proportional_split, propose
from apps.campus.current import current_round
from apps.campus.models import Enrolment, Round
from apps.review.views.refusals import refusals_on

NEAR_THE_LINE = 5


@staff_only
def index(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    if round is None:
        return render(request, "awards/index.html")
    own = Award.objects.approved().filter(among(Enrolment.objects.visible_to(request.user)))
    rows = [
        (each, own.filter(programme=each).aggregate(count=Count("pk"), fen=Sum("fen", default=0)))
        for each in round.programmes.prefetch_related("tiers")
    ]
    context = {"round": round, "rows": rows, "earlier": programmes.earlier_programmes(round)}
    return render(request, "awards/index.html", context)


@office_only
def create(request: SignedInRequest, pk: int) -> HttpResponse:
    round = get_object_or_404(Round, pk=pk)
    form = ProgrammeForm(request.POST or None, Programme(round=round))
    if form.is_valid():
        with refusals_on(form):
            return redirect(programmes.create_programme(request.user, form.new_programme(), form.tiers))
    return render(request, "awards/edit.html", {"round": round, "form": form})


@office_only
def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    programme = get_object_or_404(Programme, pk=pk)
    form = ProgrammeForm(request.POST or None, Programme.objects.get(pk=pk))
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            programmes.change_programme(
                request.user, form.programme, form.tiers, name=data["name"], by_points=data["by_points"]
            )
            return redirect(programme)
    return render(
        request, "awards/edit.html", {"round": programme.round, "programme": programme, "form": form}
    )


@require_POST
@office_only
def remove(request: SignedInRequest, pk: int) -> HttpResponse:
    programmes.remove_programme(request.user, get_object_or_404(Programme, pk=pk))
    return redirect("awards:index")


@require_POST
@office_only
def copy(request: SignedInRequest, pk: int) -> HttpResponse:
    programmes.copy_programmes(request.user, get_object_or_404(Round, pk=pk))
    messages.success(request, gettext("The programmes are copied. Check each one's total and split."))
    return redirect(reverse("awards:index", query={"round": pk}))


@office_only
def overview(request: SignedInRequest, pk: int) -> HttpResponse:
    programme = get_object_or_404(Programme, pk=pk)
    trial = _trial(request, programme)
    lines = _lines(programme, trial)
    sums = {name: sum(getattr(line, name) for line in lines) for name in ("share", "used", "fen")}
    sums |= {name: sum(len(getattr(line, name)) for line in lines) for name in ("inside", "tied", "outside")}
    total = trial.cleaned_data["total"] if trial.is_valid() else programme.total
    context = {
        "programme": programme,
        "trial": trial,
        "lines": lines,
        "sums": sums,
        "unshared": total - sums["share"],
        "seen": digest(lines),
        "changed": programme.awards.changed().count(),
        "due": programme.awards.payable().aggregate(count=Count("pk"), fen=Sum("fen")),
    }
    return render(request, "awards/programme.html", context)


@office_only
def college(request: SignedInRequest, pk: int, key: int) -> HttpResponse:
    programme = get_object_or_404(Programme, pk=pk)
    trial = _trial(request, programme)
    line = next(iter(_lines(programme, trial, only=key)), None)
    if line is None:
        raise Http404
    context = {
        "programme": programme,
        "trial": trial,
        "line": line,
        "seen": digest([line]),
        "well_inside": line.inside[:-NEAR_THE_LINE],
        "just_inside": line.inside[-NEAR_THE_LINE:],
        "just_outside": line.outside[:NEAR_THE_LINE],
        "well_outside": line.outside[NEAR_THE_LINE:],
        "can_act": programme.round.is_open and not trial.is_valid(),
    }
    return render(request, "awards/college.html", context)


@office_only
def split(request: SignedInRequest, pk: int) -> HttpResponse:
    """With `?total=`, the form starts from the proportional split of that total."""
    programme = get_object_or_404(Programme, pk=pk)
    trial = _trial(request, programme)
    total, shares = programme.total, programme.shares()
    if trial.is_valid():
        total = trial.cleaned_data["total"]
        shares = proportional_split(programme, total)
    form = SplitForm(request.POST or None, programme, total, shares)
    if form.is_valid():
        with refusals_on(form):
            programmes.save_split(request.user, programme, form.cleaned_data["total"], form.shares())
            messages.success(request, gettext("The split is saved."))
            return redirect(programme)
    context = {
        "programme": programme,
        "form": form,
        "trial": trial,
        "total": str(form["total"].field.prepare_value(total)),
    }
    return render(request, "awards/split.html", context)


def _trial(request: SignedInRequest, programme: Programme) -> TrialForm:
    return TrialForm(request.GET if "total" in request.GET else None, programme)


def _lines(programme: Programme, trial: TrialForm, only: int | None = None) -> list[Line]:
    shares = proportional_split(programme, trial.cleaned_data["total"]) if trial.is_valid() else None
    return propose(programme, shares, only=only)
