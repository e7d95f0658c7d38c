"""The case page, and the decision made on it."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext

from apps.accounts.access import SignedInRequest, staff_only
from apps.campus.models import Enrolment
from apps.committee.models import Listing
from apps.questionnaires.evidence import points_of, special_groups
from apps.review import evidence, services
from apps.review.cases import Case
from apps.review.forms import DecisionForm
from apps.review.offer import Offer
from apps.review.queue import VIEWS
from apps.review.stages import default_stages
from apps.review.views.filters import requested_queue
from apps.review.views.refusals import refusals_on


@dataclass(frozen=True)
class Place:
    """Where a case stands in the queue that it was opened from."""

    title: str
    back: str
    number: int = 0
    total: int = 0
    previous: str = ""
    next: str = ""


@staff_only
def case(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment = _enrolment(request, pk)
    place = _place(request, enrolment)
    case = services.open_case(request.user, enrolment)
    levels = list(enrolment.round.levels.all())
    form = DecisionForm(levels, request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            decision = form.save(request.user, case)
            saved = gettext("Saved for %(student)s: %(decision)s.")
            messages.success(request, saved % {"student": case.enrolment.student, "decision": decision})
            return redirect(place.next or place.back)
    offer = Offer(case, request.user, levels)
    context = {"place": place, "form": form, "offer": offer, "seen": offer.seen, **_evidence(case)}
    context["chart"] = case.result and evidence.monthly_chart(case.result)
    return render(request, "review/case.html", context)


@staff_only
def evidence_panel(request: SignedInRequest, pk: int) -> HttpResponse:
    """The case without its form, for the table to show under a row."""
    case = services.open_case(request.user, _enrolment(request, pk))
    return render(request, "review/_evidence.html", _evidence(case))


def _enrolment(request: SignedInRequest, pk: int) -> Enrolment:
    return get_object_or_404(Enrolment.objects.visible_to(request.user).select_related("round"), pk=pk)


def _evidence(case: Case) -> dict[str, Any]:
    enrolment = case.enrolment
    earlier = Listing.objects.filter(
        enrolment__student=enrolment.student_id, enrolment__round__year__lt=enrolment.round.year
    )
    application = enrolment.application if case.has_applied else None
    stages = {stage.number: stage for stage in (*default_stages(enrolment.round), *case.course.stages)}
    return {
        "case": case,
        "round": enrolment.round,
        "figures": case.result and evidence.figure_rows(case.result),
        "special_groups": special_groups(enrolment),
        "points": application and points_of(application),
        "history": [(stages[each.stage], each) for each in reversed(case.course.history)],
        "earlier": earlier.select_related("level", "enrolment__round").order_by("-enrolment__round__year"),
    }


def _place(request: SignedInRequest, enrolment: Enrolment) -> Place:
    queue, view = requested_queue(request, enrolment.round)
    query = {**request.GET.dict(), "round": enrolment.round_id}
    back = reverse("home") if query.get("home") else reverse("review:board", query=query)
    if not view:
        return Place(gettext("Review"), back)
    ids = list(queue.ids(view))
    if enrolment.pk not in ids:
        # It has left the queue, which goes on from its top.
        return Place(
            str(VIEWS[view]), back, next=reverse("review:case", args=ids[:1], query=query) if ids else ""
        )
    index = ids.index(enrolment.pk)
    previous, following = (
        reverse("review:case", args=[ids[each]], query=query) if 0 <= each < len(ids) else ""
        for each in (index - 1, index + 1)
    )
    return Place(str(VIEWS[view]), back, index + 1, len(ids), previous, following)
