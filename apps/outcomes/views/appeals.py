from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import SignedInRequest, only
from apps.accounts.models import Role
from apps.campus.current import current_round
from apps.outcomes import appeals
from apps.outcomes.forms import AnswerForm
from apps.outcomes.models import Appeal, Verdict
from apps.review.views.refusals import refusals_on


@only(Role.OFFICE, Role.COLLEGE)
def index(request: SignedInRequest) -> HttpResponse:
    if (round := current_round(request)) is None:
        return render(request, "outcomes/appeals.html")
    rows = appeals.visible_to(request.user, round).select_related("enrolment__student")
    # The unanswered, whose verdict is empty, come first.
    page = Paginator(rows.order_by("verdict", "due_on", "pk"), 50).get_page(request.GET.get("page"))
    own = set(appeals.for_answerer(request.user, round).values_list("pk", flat=True))
    return render(request, "outcomes/appeals.html", {"round": round, "page": page, "own": own})


@only(Role.OFFICE, Role.COLLEGE)
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    round = get_object_or_404(Appeal, pk=pk).enrolment.round
    appeal = get_object_or_404(appeals.visible_to(request.user, round), pk=pk)
    form = AnswerForm(request.POST or None, appeal)
    if form.is_valid():
        with refusals_on(form):
            given = form.cleaned_data
            verdict = Verdict(given["verdict"])
            appeals.answer(request.user, appeal, verdict, given["text"], form.chosen_level, given["ground"])
            messages.success(request, gettext("The reply has been sent."))
            return redirect(reverse("outcomes:appeals", query={"round": round.pk}))
    audit.record(request.user, gettext_noop("Read a request"), appeal)
    answerers = appeals.answerers(appeal)
    context = {"appeal": appeal, "round": round, "form": form, "answerers": answerers}
    return render(request, "outcomes/appeal.html", context)
