"""The review page: the committee's list and the flagged students, side by side."""

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render

from apps.accounts.access import SignedInRequest, staff_only
from apps.campus.current import current_round
from apps.committee.listing import is_complete
from apps.review.counts import Counts
from apps.review.export import results_table
from apps.review.panes import pane_ids
from apps.review.queue import REVEALING, VIEWS
from apps.review.views.filters import requested_queue, with_units
from apps.screening.wording import FLAGS
from apps.tables.export import table_response
from hardship.vocabulary import Flag

PAGE_ROWS = 50
TILES = ("waiting", "todo", "applied", "agreed", *FLAGS, "unknown", "all")
IF_ANY = ("waiting", "applied", Flag.NOT_REAPPLIED, Flag.SPECIAL_GROUP, Flag.RANDOM_SAMPLE)


@staff_only
def board(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    if round is None:
        return render(request, "review/board.html")
    queue, view = requested_queue(request, round)
    queue, units = with_units(queue)
    # A search is for one student, and would be slowed by counting the others.
    counts = None if queue.search else Counts(queue)
    if_any = (*IF_ANY, *REVEALING) if queue.is_veiled else IF_ANY
    context = {
        "round": round,
        "queue": queue,
        "view": view,
        "counts": counts,
        "tiles": [
            (key, VIEWS[key], counts[key]) for key in TILES if counts and (counts[key] or key not in if_any)
        ],
        "list_is_complete": is_complete(round),
        **units,
    }
    if view:
        if counts is None:
            pages = Paginator(list(queue.ids(view)), PAGE_ROWS)
        else:
            pages = Paginator(queue.ids(view), PAGE_ROWS)
            pages.count = counts[view]  # Its tile has counted it.
        page = pages.get_page(request.GET.get("page"))
        context |= {"title": VIEWS[view], "page": page, "cases": queue.load(page)}
    elif counts is not None:
        listed, flagged = pane_ids(queue, counts)
        cases = queue.load(listed + flagged)
        context |= {"listed": cases[: len(listed)], "flagged": cases[len(listed) :]}
    return render(request, "review/board.html", context)


@staff_only
def export(request: SignedInRequest) -> HttpResponseBase:
    round = current_round(request)
    if round is None:
        raise Http404
    queue, view = requested_queue(request, round)
    return table_response(results_table(queue, view or "all", in_words=True), f"review-{round.year}.xlsx")
