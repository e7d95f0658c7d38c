"""The table on which a whole class is decided, and confirming the agreed cases in one step."""

from collections import Counter
from dataclasses import dataclass, replace

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, Q, QuerySet, When
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext

from apps.accounts.access import SignedInRequest, staff_only
from apps.accounts.models import Role
from apps.accounts.refusal import Refusal
from apps.campus.current import current_round
from apps.campus.models import Enrolment, Level, Status
from apps.questionnaires.models import COUNTED
from apps.review import batch
from apps.review.forms import CommentForm, ConfirmForm, DecisionForm
from apps.review.models import Decision, Ground, Outcome
from apps.review.offer import Offer
from apps.review.queue import Queue
from apps.review.views.filters import requested_queue, with_units

# Each row sends six fields, and Django reads a thousand.
PAGE_ROWS = 60
CONFIRM_ROWS = 300


@dataclass(frozen=True)
class Row:
    offer: Offer
    # What was typed in a row that could not be saved.
    form: DecisionForm | None

    @property
    def choice(self) -> str:
        return (self.form["choice"].value() or "") if self.form else ""


@staff_only
def table(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    if round is None:
        return render(request, "review/table.html")
    queue, units = with_units(requested_queue(request, round)[0])
    if (
        request.user.role == Role.COUNSELLOR
        and len(units["classes"]) == 1
        and not request.user.colleges.exists()
    ):
        queue = replace(queue, school_class=units["classes"][0].pk)
    levels, unsaved = list(round.levels.all()), {}
    if request.method == "POST" and not (unsaved := _save(request, queue, levels)):
        return redirect(request.get_full_path())
    page = Paginator(_ids(queue), PAGE_ROWS).get_page(request.GET.get("page"))
    # A row that could not be saved is shown, even if a colleague has taken it out of this view.
    strays = Queue(request.user, round).scope().filter(pk__in=set(unsaved) - set(page))
    cases = queue.load([*strays.values_list("pk", flat=True), *page])
    context = {
        "round": round,
        "queue": queue,
        "page": page,
        "rows": [Row(Offer(case, request.user, levels), unsaved.get(case.enrolment.pk)) for case in cases],
        "grounds": [(each.value, str(each.label)) for each in Ground],
        "levels": levels,
        "unanimous": queue.count("unanimous"),
        "comment": request.POST.get("comment", ""),
        **units,
    }
    return render(request, "review/table.html", context)


@staff_only
def confirm(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    if round is None:
        return redirect("review:table")
    queue, form = requested_queue(request, round)[0], ConfirmForm(request.POST or None)
    if form.is_valid():
        seen = form.seen()
        done = batch.confirm_agreed(request.user, round, seen, form.cleaned_data["comment"])
        messages.success(request, gettext("Cases confirmed: %(count)s.") % {"count": done})
        if done < len(seen):
            changed = gettext("Cases left alone because they changed meanwhile: %(count)s.")
            messages.warning(request, changed % {"count": len(seen) - done})
        more = queue.enrolments("unanimous").exists()
        return redirect(reverse("review:confirm" if more else "review:table", query=request.GET))
    offers = [Offer(case, request.user, []) for case in queue.first("unanimous", CONFIRM_ROWS)]
    agreed = [(offer, _agreed(offer)) for offer in offers]
    totals = Counter((decision.rank, str(decision)) for _offer, decision in agreed)
    context = {
        "round": round,
        "queue": queue,
        "form": form,
        "agreed": agreed,
        "totals": [(name, count) for (_rank, name), count in sorted(totals.items(), reverse=True)],
        "more": queue.count("unanimous") - len(agreed),
        "seen": " ".join(
            f"{each.case.enrolment.pk}:{each.seen.version}:{each.seen.rank}:{each.seen.stage}"
            for each in offers
        ),
    }
    return render(request, "review/confirm.html", context)


def _agreed(offer: Offer) -> Decision:
    """The earliest stage's decision or, unsaved, the one that last round and the run agree on."""
    renewed = Decision(outcome=Outcome.LEVEL, level=offer.case.suggestion.level)
    return next(iter(offer.case.course.standing.values()), renewed)


def _ids(queue: Queue) -> "QuerySet[Enrolment, int]":
    """A chosen class whole, with its applicants and cases first. Otherwise what waits for the user."""
    if not (queue.school_class or queue.search):
        return queue.ids("waiting")
    has_case = Q(application__status__in=COUNTED) | Q(progress__isnull=False)
    everyone = queue.scope().filter(has_case | Q(status=Status.ENROLLED))
    return everyone.order_by(Case(When(has_case, then=0), default=1), "student__number").values_list(
        "pk", flat=True
    )


def _save(request: SignedInRequest, queue: Queue, levels: list[Level]) -> dict[int, DecisionForm]:
    """Save the rows that were filled in, and return those that could not be, each with its error."""
    filled = (key.partition("-") for key, value in request.POST.items() if value)
    ids = {
        pk for pk, _dash, field in filled if field in ("choice", "reason") and pk.isdecimal() and len(pk) < 19
    }
    forms = {int(pk): DecisionForm(levels, request.POST, prefix=pk) for pk in ids}
    shared = CommentForm(request.POST)
    try:
        if not shared.is_valid():
            raise Refusal(shared.errors["comment"][0])
        comment = shared.cleaned_data["comment"]
        choices = [form.chosen(pk, comment) for pk, form in forms.items() if form.is_valid()]
        refused = batch.decide_many(request.user, queue.round, choices)
    except Refusal as refusal:
        refused = dict.fromkeys(forms, str(refusal))
    for pk, why in refused.items():
        forms[pk].add_error(None, why)
    unsaved = {pk: form for pk, form in forms.items() if form.errors}
    if saved := len(forms) - len(unsaved):
        messages.success(request, gettext("Cases saved: %(count)s.") % {"count": saved})
    if unsaved:
        marked = gettext("Cases not saved: %(count)s. Each is marked below, with what you typed.")
        messages.error(request, marked % {"count": len(unsaved)})
    return unsaved
