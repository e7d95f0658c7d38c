from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only, staff_only
from apps.accounts.listing import search_text
from apps.accounts.middleware import back
from apps.awards import approvals, payments
from apps.awards.forms import ByHandForm, ReasonForm
from apps.awards.models import Award, Payment, Programme
from apps.awards.models.payments import among
from apps.awards.views.common import PAGE, posted_ids
from apps.campus.models import Enrolment
from apps.review.views.refusals import refusals_on
from apps.tables.export import table_response


@staff_only
def listing(request: SignedInRequest, pk: int) -> HttpResponse:
    programme = get_object_or_404(Programme, pk=pk)
    changed = programme.awards.changed()
    awards = changed if request.GET.get("show") == "changed" else programme.awards.all()
    own = Enrolment.objects.visible_to(request.user).matching(search_text(request))
    awards = awards.filter(among(own))
    awards = awards.select_related("tier", "enrolment__student", "enrolment__school_class")
    page = Paginator(awards.order_by("enrolment__student__number", "pk"), PAGE).get_page(
        request.GET.get("page")
    )
    marked = changed.filter(pk__in=[each.pk for each in page]).values_list("pk", flat=True)
    context = {"programme": programme, "page": page, "changed": set(marked)}
    return render(request, "awards/awards.html", context)


@require_POST
@office_only
def approve(request: SignedInRequest, pk: int) -> HttpResponse:
    programme = get_object_or_404(Programme, pk=pk)
    only = next(iter(posted_ids(request, "only")), None)
    count = approvals.approve(
        request.user, programme, request.POST.get("seen", ""), only=only, chosen=posted_ids(request, "chosen")
    )
    messages.success(request, gettext("Awards approved: %(count)s.") % {"count": f"{count:,}"})
    return redirect(programme)


@office_only
def add(request: SignedInRequest, pk: int) -> HttpResponse:
    programme = get_object_or_404(Programme, pk=pk)
    form = ByHandForm(request.POST or None, programme)
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            return redirect(
                approvals.add_by_hand(request.user, programme, data["student"], data["tier"], data["reason"])
            )
    return render(request, "awards/add.html", {"programme": programme, "form": form})


@office_only
def pass_over(request: SignedInRequest, pk: int, enrolment_id: int) -> HttpResponse:
    programme = get_object_or_404(Programme, pk=pk)
    enrolment = get_object_or_404(programme.round.enrolments, pk=enrolment_id)
    form = ReasonForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            approvals.pass_over(request.user, programme, enrolment, form.cleaned_data["reason"])
            return redirect("awards:college", pk, enrolment.college_id or 0)
    return render(
        request, "awards/pass_over.html", {"programme": programme, "enrolment": enrolment, "form": form}
    )


@office_only
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    award = get_object_or_404(Award, pk=pk)
    form = ReasonForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            approvals.revoke(request.user, award, form.cleaned_data["reason"])
            return redirect(award)
    context = {
        "programme": award.programme,
        "award": award,
        "form": form,
        "changed": Award.objects.changed().filter(pk=pk).exists(),
    }
    return render(request, "awards/award.html", context)


@require_POST
@office_only
def keep(request: SignedInRequest, pk: int) -> HttpResponse:
    award = get_object_or_404(Award, pk=pk)
    approvals.keep(request.user, award, next(iter(posted_ids(request, "level")), None))
    return redirect(award)


@require_POST
@office_only
def pay(request: SignedInRequest, pk: int) -> HttpResponse:
    payments.pay_awards(request.user, get_object_or_404(Programme, pk=pk))
    messages.success(request, gettext("The payment file is ready to download."))
    return back(request)


@office_only
def download(request: SignedInRequest, pk: int, suffix: str) -> HttpResponse:
    payment = get_object_or_404(Payment, pk=pk)
    return table_response(payments.payment_table(request.user, payment), f"P{pk} {payment}.{suffix}")
