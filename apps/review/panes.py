"""The first few of the list and of the flagged, which the review page shows side by side."""

from apps.review.counts import Counts
from apps.review.queue import Queue

ROWS = 15
HEAD = 1000


def pane_ids(queue: Queue, counts: Counts) -> tuple[list[int], list[int]]:
    """A whole campus is not sorted for so few, if the head of the run's own order holds enough of them."""
    head: list[int] = []
    if queue.run and queue.is_whole_campus and not queue.is_veiled:
        head = list(queue.run.ranked().values_list("enrolment", flat=True)[:HEAD])

    def first(view: str, foremost: list[int]) -> list[int]:
        ids = queue.in_order(view, foremost[:ROWS]) if len(foremost) >= ROWS else queue.ids(view)
        return list(ids[:ROWS])

    highest = max(counts.listed_ranks.values(), default=0)
    return (
        first("listed", [pk for pk in head if counts.listed_ranks.get(pk) == highest]),
        first("flagged", [pk for pk in head if pk in counts.flagged_ids]),
    )
