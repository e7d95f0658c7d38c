from dataclasses import replace
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from apps.accounts.access import SignedInRequest
from apps.accounts.listing import search_text
from apps.campus.models import College, Enrolment, Round, SchoolClass
from apps.review.forms import FilterForm
from apps.review.queue import Queue

LONGEST_MENU = 150


def requested_queue(request: SignedInRequest, round: Round) -> tuple[Queue, str]:
    """The queue that the address describes, and the view of it, which is empty if none was chosen."""
    form = FilterForm(request.GET)
    form.is_valid()
    chosen = form.cleaned_data
    queue = Queue(
        request.user, round, chosen.get("college"), chosen.get("school_class"), search_text(request)
    )
    return queue, chosen.get("show") or ("all" if queue.search else "")


def with_units(queue: Queue) -> tuple[Queue, dict[str, Any]]:
    """The colleges and classes to choose from. A class of another college than the chosen one is dropped."""
    own, is_office = Queue(queue.user, queue.round).scope(), queue.user.is_office
    colleges = list(College.objects.filter(_has_any(own, "college", whole_campus=is_office)))
    own = own.filter(college=queue.college) if queue.college else own
    offered = SchoolClass.objects.filter(
        _has_any(own, "school_class", whole_campus=is_office and not queue.college)
    )
    if not queue.college and len(colleges) > 1 and offered[LONGEST_MENU:].exists():
        # Nobody finds a class among so many: they choose its college first.
        offered = offered.filter(pk=queue.school_class or 0)
    classes = list(offered)
    if queue.school_class not in {each.pk for each in classes}:
        queue = replace(queue, school_class=None)
    return queue, {"colleges": colleges, "classes": classes}


def _has_any(own: QuerySet[Enrolment], unit: str, *, whole_campus: bool) -> Q:
    """A campus has far more students than units, so there each unit is asked for one of its own."""
    if whole_campus:
        return Q(Exists(own.filter(**{unit: OuterRef("pk")})))
    return Q(pk__in=own.values(unit))
