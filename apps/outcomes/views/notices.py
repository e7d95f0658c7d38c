from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only, staff_only
from apps.accounts.listing import search_text
from apps.campus.current import current_round
from apps.campus.models import Enrolment, Round, Status
from apps.committee.models import Listing
from apps.outcomes import appeals, notices, results
from apps.outcomes.forms import NoticeForm, ReleaseForm
from apps.outcomes.models import Circle, Detail, Notice
from apps.questionnaires.evidence import applications_in
from apps.review.views.refusals import refusals_on
from apps.screening.applicants import left_out


@staff_only
def index(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    return _index(request, round, NoticeForm()) if round else render(request, "outcomes/index.html")


@require_POST
@office_only
def release(request: SignedInRequest, pk: int) -> HttpResponse:
    round, form = get_object_or_404(Round, pk=pk), ReleaseForm(request.POST)
    if form.is_valid():
        results.release(request.user, round, form.cleaned_data["answer_days"])
    else:
        messages.error(request, gettext("Allow between 1 and 60 days."))
    return _to_index(round)


@require_POST
@office_only
def tell_left_out(request: SignedInRequest, pk: int) -> HttpResponse:
    round = get_object_or_404(Round, pk=pk)
    told = results.tell_left_out(request.user, round)
    messages.success(request, gettext("Applicants told: %(count)s.") % {"count": f"{told:,}"})
    return _to_index(round)


@require_POST
@office_only
def post(request: SignedInRequest, pk: int) -> HttpResponse:
    round, form = get_object_or_404(Round, pk=pk), NoticeForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            given = form.cleaned_data
            notices.post(request.user, round, Circle(given["circle"]), given["details"], given["last_day"])
            return _to_index(round)
    return _index(request, round, form)


@require_POST
@office_only
def take_down(request: SignedInRequest, pk: int) -> HttpResponse:
    notice = get_object_or_404(Notice, pk=pk)
    notices.take_down(request.user, notice)
    return _to_index(notice.round)


def read(request: SignedInRequest, pk: int) -> HttpResponse:
    notice = get_object_or_404(Notice, pk=pk)
    named = notices.readable(request.user, notice)
    if not named.exists():
        return render(request, "outcomes/notice.html", status=404)
    if text := search_text(request):
        named = named.filter(student__name__icontains=text)
    details = [Detail(detail) for detail in notice.details]
    # The order gives away nothing that the notice does not show.
    order = [detail for detail in notice.details if detail in (Detail.COLLEGE, Detail.CLASS)]
    rows = named.order_by(*order, "student__name", "pk").values_list("pk", "student__name", *notice.details)
    page = Paginator(rows, 50).get_page(request.GET.get("page"))
    levels = notice.round.levels.in_bulk()
    lines = [
        (
            pk,
            name,
            [levels[cell] if of == Detail.LEVEL else cell for of, cell in zip(details, cells, strict=True)],
        )
        for pk, name, *cells in page
    ]
    context = {"notice": notice, "page": page, "lines": lines}
    return render(request, "outcomes/notice.html", context)


def _index(request: SignedInRequest, round: Round, form: NoticeForm) -> HttpResponse:
    own = Q() if request.user.is_office else Q(enrolment__in=Enrolment.objects.visible_to(request.user))
    context = {
        "round": round,
        "released": results.is_released(round),
        "applicants": applications_in(round).filter(own).count(),
        "undecided": results.without_result(round).filter(own).count(),
        "notice": round.notices.up().first(),
        "readable": notices.up_for(request.user, round),
        "earlier": round.notices.exclude(pk__in=Notice.objects.up()),
        "release_form": ReleaseForm(initial={"answer_days": appeals.answer_days(round)}),
        "form": form,
    }
    if request.user.is_office:
        named = notices.publishable(round).count()
        recognised = Listing.objects.filter(level__round=round, enrolment__status=Status.ENROLLED).count()
        context |= {"publishable": named, "unnamed": recognised - named, "left_out": left_out(round).count()}
    return render(request, "outcomes/index.html", context)


def _to_index(round: Round) -> HttpResponse:
    return redirect(reverse("outcomes:index", query={"round": round.pk}))
