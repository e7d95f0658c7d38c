from apps.accounts.access import SignedInRequest
from apps.accounts.listing import search_text
from apps.campus.models import Round
from apps.review.forms import FilterForm
from apps.review.queue import Queue


def requested_queue(request: SignedInRequest, round: Round) -> tuple[Queue, str]:
    """The queue that the address describes, and the view of it, which is empty if none was chosen."""
    form = FilterForm(request.GET)
    form.is_valid()
    chosen = form.cleaned_data
    queue = Queue(
        request.user, round, chosen.get("college"), chosen.get("school_class"), search_text(request)
    )
    return queue, chosen.get("show") or ("all" if queue.search else "")
