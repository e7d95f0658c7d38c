"""Who has applied. It reads each application's status and dates, and never an answer or a draft."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, F, Q, Value
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only, staff_only
from apps.accounts.listing import search_id, search_text
from apps.campus.current import current_round
from apps.campus.models import Enrolment, Round, SchoolClass
from apps.campus.models import Status as Standing
from apps.questionnaires import versions
from apps.questionnaires.models import COUNTED, Status

ROWS = 50
NOT_STARTED = "none"


@staff_only
def progress(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    if round is None:
        return render(request, "questionnaires/progress.html")
    in_play = Q(status=Standing.ENROLLED) | Q(application__status__in=COUNTED)
    enrolments = Enrolment.objects.visible_to(request.user).filter(in_play, round=round)
    classes = SchoolClass.objects.filter(pk__in=enrolments.values("school_class"))
    if chosen_class := search_id(request, "class"):
        enrolments = enrolments.filter(school_class=chosen_class)
    if text := search_text(request):
        enrolments = enrolments.matching(text)
    staged = enrolments.annotate(stage=Coalesce("application__status", Value(NOT_STARTED)))
    counts = dict(staged.values_list("stage").annotate(Count("pk")))
    stages = {**dict(Status.choices), NOT_STARTED: gettext("Not started")}
    shown = search_text(request, "show")
    rows = (staged.filter(stage=shown) if shown in stages else staged).annotate(
        changed_at=F("application__changed_at")
    )
    ordered = rows.select_related("student", "school_class").order_by(
        F("changed_at").desc(nulls_last=True), "student__number"
    )
    context = {
        "round": round,
        "accepting": versions.is_accepting(round),
        "stages": [(stage, label, counts.get(stage, 0)) for stage, label in stages.items()],
        "total": sum(counts.values()),
        "shown": shown if shown in stages else "",
        "classes": classes,
        "chosen_class": chosen_class,
        "page": Paginator(ordered, ROWS).get_page(request.GET.get("page")),
    }
    return render(request, "questionnaires/progress.html", context)


@require_POST
@office_only
def intake(request: SignedInRequest, pk: int) -> HttpResponse:
    round = get_object_or_404(Round, pk=pk)
    if "open" in request.POST:
        versions.open_applications(request.user, round)
        messages.success(request, gettext("Students can now apply."))
    else:
        versions.close_applications(request.user, round)
        messages.success(request, gettext("Applications are closed. Returned ones can still be corrected."))
    return redirect(reverse("questionnaires:progress", query={"round": round.pk}))
