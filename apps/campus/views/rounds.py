from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only
from apps.accounts.refusal import Refusal
from apps.campus import rounds
from apps.campus.current import work_in
from apps.campus.forms.rounds import NewRoundForm, RoundForm
from apps.campus.models import Round, Status


@office_only
def index(request: SignedInRequest) -> HttpResponse:
    form = NewRoundForm(request.POST or None, initial={"name": rounds.suggested_name()})
    if form.is_valid():
        try:
            round = rounds.create_round(request.user, form.cleaned_data["name"], planned=True)
        except Refusal as refusal:
            form.add_error("name", str(refusal))
        else:
            work_in(request, round)
            messages.success(request, gettext("The round has been made. Check its dates, stages and levels."))
            return redirect(round)
    enrolled = Count("enrolments", filter=Q(enrolments__status=Status.ENROLLED))
    # Django drops a model's own ordering from a query that counts.
    listed = Round.objects.annotate(students=enrolled).order_by("-year", "-id").prefetch_related("levels")
    return render(request, "campus/rounds.html", {"form": form, "rounds": listed})


@office_only
def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    round = get_object_or_404(Round, pk=pk)
    heading = round.name
    form = RoundForm(request.POST or None, instance=round)
    if form.is_valid():
        try:
            rounds.change_round(request.user, round, form.level_names)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, gettext("The round has been saved."))
            return redirect(round)
    return render(request, "campus/round.html", {"form": form, "round": round, "heading": heading})


@require_POST
@office_only
def close(request: SignedInRequest, pk: int) -> HttpResponse:
    rounds.close_round(request.user, get_object_or_404(Round, pk=pk))
    return redirect("campus:round", pk)


@require_POST
@office_only
def reopen(request: SignedInRequest, pk: int) -> HttpResponse:
    rounds.reopen_round(request.user, get_object_or_404(Round, pk=pk))
    messages.success(request, gettext("The round is open again."))
    return redirect("campus:round", pk)
