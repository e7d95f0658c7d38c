"""The lengths of a queue's views, each worked out when it is first asked for, and never stored."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from django.db.models import Count

from apps.campus.models import Status
from apps.questionnaires.evidence import applications_in
from apps.review import routing
from apps.review.flags import OPEN
from apps.review.models import Outcome
from apps.review.queue import CONDITIONS, REVEALING, VIEWS, Queue
from apps.screening.models import Result
from apps.screening.wording import FLAGS

OF_FLAGS = ("flagged", "todo", "later", *FLAGS)
OF_STUDENTS = ("applied", "unknown", "all")


class Counts(Mapping[str, int]):
    """`Counts(queue)[view]` is `queue.count(view)`, from a few queries that the views share."""

    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self._known: dict[str, int] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(VIEWS)

    def __len__(self) -> int:
        return len(VIEWS)

    def __getitem__(self, view: str) -> int:
        if view not in VIEWS:
            raise KeyError(view)
        if view not in self._known:
            self._known[view] = self._count(view)
        return self._known[view]

    @property
    def flagged_ids(self) -> set[int]:
        return self._by_view["flagged"]

    @property
    def still_to_see(self) -> int:
        return len(self._by_view["todo"] | self._by_view["later"])

    def _count(self, view: str) -> int:
        if self.queue.is_veiled and view in REVEALING:
            return self.queue.count(view)
        if view in OF_FLAGS:
            return len(self._by_view[view])
        if view in OF_STUDENTS:
            return self._sizes[view]
        if view == "agreed":
            return len((self._suggested & self.listed_ranks.keys()) - self.flagged_ids)
        return len(self.listed_ranks) if view == "listed" else self.queue.count(view)

    @cached_property
    def _by_view(self) -> dict[str, set[int]]:
        """The members of each view in `OF_FLAGS`."""
        by_flag, by_state = defaultdict(set), defaultdict(set)
        for pk, flag, state in self.queue.flags.rows():
            if pk not in self._gone:
                by_flag[flag].add(pk)
                by_state[state].add(pk)
        aside = routing.entries_by(self.queue.user, Outcome.STEP_ASIDE).values_list("enrolment", flat=True)
        return by_flag | {
            "flagged": set().union(*by_state.values()),
            "todo": by_state[OPEN].difference(aside),
            "later": by_state[Outcome.LATER],
        }

    @cached_property
    def listed_ranks(self) -> dict[int, int]:
        """By enrolment ID."""
        rows = self.queue.listings().values_list("enrolment", "level__rank")
        return {pk: rank for pk, rank in rows if pk not in self._gone}

    @property
    def _suggested(self) -> set[int]:
        """Of the listed, those whom the run would list too."""
        found = Result.objects.filter(
            run=self.queue.run, enrolment__in=self.queue.listings().values("enrolment")
        )
        return set(found.filter(suggested_rank__gt=0).values_list("enrolment", flat=True))

    @cached_property
    def _gone(self) -> set[int]:
        gone = self.queue.scope().filter(status=Status.LEFT).values_list("pk", flat=True)
        return set() if self.queue.search else set(gone)

    @cached_property
    def _sizes(self) -> dict[str, int]:
        queue = self.queue
        tallies = {view: Count("pk", filter=CONDITIONS[view]) for view in OF_STUDENTS}
        if not queue.is_whole_campus:
            return queue.members("all").aggregate(**tallies)
        # The whole campus is counted in indexes, less its leavers, and not student by student.
        gone = queue.scope().filter(status=Status.LEFT).aggregate(**tallies)
        everyone = queue.count("all")
        ranked = queue.run.ranked().count() if queue.run else 0
        return {
            "applied": applications_in(queue.round).count() - gone["applied"],
            "unknown": everyone + gone["all"] - ranked - gone["unknown"],
            "all": everyone,
        }
