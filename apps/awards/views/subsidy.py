from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only, only, staff_only
from apps.accounts.middleware import back
from apps.accounts.models import Role
from apps.awards.forms import MonthForm
from apps.awards.models import NomineeState, SubsidyMonth
from apps.awards.subsidy import services
from apps.awards.subsidy.places import nominees_for, to_confirm
from apps.awards.views.common import PAGE, posted_ids
from apps.campus.current import current_round
from apps.campus.models import Round
from apps.jobs.models import Job
from apps.review.views.refusals import refusals_on

DECISIONS = {
    "confirm": NomineeState.CONFIRMED,
    "strike": NomineeState.STRUCK,
    "restore": NomineeState.IN_LINE,
}


@staff_only
def index(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    if round is None:
        return render(request, "awards/subsidy.html")
    own = nominees_for(request.user, round)
    months = round.subsidy_months.annotate(
        to_confirm=Count("nominees", filter=Q(nominees__in=own.filter(to_confirm(request.user)))),
        confirmed=Count("nominees", filter=Q(nominees__in=own.filter(state=NomineeState.CONFIRMED))),
    ).order_by("-first_day")
    job = Job.objects.filter(key=services.JOB, arguments__round_id=round.pk).first()
    return render(request, "awards/subsidy.html", {"round": round, "months": months, "job": job})


@office_only
def start(request: SignedInRequest, pk: int) -> HttpResponse:
    round, months = get_object_or_404(Round, pk=pk), services.months_held()
    last = Job.objects.filter(key=services.JOB).values_list("arguments", flat=True).first() or {}
    form = MonthForm(request.POST or None, months, initial=last | {"month": None, "accept_gaps": False})
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            services.start_month(
                request.user, round, data["month"], form.rule(), accept_gaps=data["accept_gaps"]
            )
            return redirect(reverse("awards:subsidy", query={"round": pk}))
    return render(request, "awards/start.html", {"round": round, "form": form, "months": months})


@staff_only
def month(request: SignedInRequest, pk: int) -> HttpResponse:
    month = get_object_or_404(SubsidyMonth, pk=pk)
    for name, state in DECISIONS.items():
        if ids := posted_ids(request, name):
            services.decide(request.user, month, ids, state)
            return redirect(request.get_full_path())
    own = nominees_for(request.user, month.round).filter(month=month)
    rows = own.select_related("enrolment__student", "enrolment__school_class")
    rows = rows.order_by("enrolment__school_class__name", "enrolment__student__number")
    page = Paginator(rows, PAGE).get_page(request.GET.get("page"))
    waiting = set(own.filter(to_confirm(request.user)).values_list("pk", flat=True))
    context = {
        "month": month,
        "page": page,
        "to_confirm": [each.pk for each in page if each.pk in waiting],
        "in_line": month.nominees.filter(state=NomineeState.IN_LINE).count(),
        "due": own.filter(state=NomineeState.CONFIRMED, payment=None).aggregate(
            count=Count("pk"), fen=Sum("fen")
        ),
    }
    return render(request, "awards/month.html", context)


@require_POST
@office_only
def pay(request: SignedInRequest, pk: int) -> HttpResponse:
    services.pay_month(request.user, get_object_or_404(SubsidyMonth, pk=pk))
    messages.success(request, gettext("The payment file is ready to download."))
    return back(request)


@require_POST
@only(Role.STUDENT)
def opt_out(request: SignedInRequest) -> HttpResponse:
    services.set_opt_out(request.user, opted_out="opt_out" in request.POST)
    messages.success(request, gettext("Your choice is saved."))
    return back(request)
