"""The review page: the committee's list and the flagged students, side by side."""

from dataclasses import replace
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render

from apps.accounts.access import SignedInRequest, staff_only
from apps.campus.current import current_round
from apps.campus.models import College, Enrolment, SchoolClass
from apps.committee.listing import is_complete
from apps.review import cases
from apps.review.export import results_table
from apps.review.queue import VIEWS, Queue
from apps.review.views.filters import requested_queue
from apps.screening.wording import FLAGS
from apps.tables.export import table_response
from hardship.vocabulary import Flag

PANE_ROWS = 15
PAGE_ROWS = 50
TILES = ("todo", "applied", "agreed", *FLAGS, "unknown", "all")
IF_ANY = ("applied", Flag.NOT_REAPPLIED, Flag.SPECIAL_GROUP)


@staff_only
def board(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    if round is None:
        return render(request, "review/board.html")
    queue, view = requested_queue(request, round)
    queue, units = _units(queue)
    counts = queue.counts()
    context = {
        "round": round,
        "queue": queue,
        "view": view,
        "counts": counts,
        "tiles": [(key, VIEWS[key], counts[key]) for key in TILES if counts[key] or key not in IF_ANY],
        "list_is_complete": is_complete(round),
        **units,
    }
    if view:
        page = Paginator(queue.ids(view), PAGE_ROWS).get_page(request.GET.get("page"))
        context |= {"title": VIEWS[view], "page": page, "cases": list(cases.load(round, queue.run, page))}
    else:
        context |= {name: queue.first(name, PANE_ROWS) for name in ("listed", "flagged")}
    return render(request, "review/board.html", context)


@staff_only
def export(request: SignedInRequest) -> HttpResponseBase:
    round = current_round(request)
    if round is None:
        raise Http404
    queue, view = requested_queue(request, round)
    return table_response(results_table(queue, view or "all", in_words=True), f"review-{round.year}.xlsx")


def _units(queue: Queue) -> tuple[Queue, dict[str, Any]]:
    """The colleges and classes to choose from. A class of another college than the chosen one is dropped."""
    own = Enrolment.objects.visible_to(queue.user).filter(round=queue.round)
    colleges = list(College.objects.filter(pk__in=own.values("college")))
    own = own.filter(college=queue.college) if queue.college else own
    classes = list(SchoolClass.objects.filter(pk__in=own.values("school_class")))
    if queue.school_class not in {each.pk for each in classes}:
        queue = replace(queue, school_class=None)
    return queue, {"colleges": colleges, "classes": classes}
