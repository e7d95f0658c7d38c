"""How far review has come, college by college or class by class."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count

from apps.review.models import Stage
from apps.review.queue import Queue


@dataclass(frozen=True)
class Line:
    unit: int | None
    name: str | None
    waiting: list[tuple[Stage, int]]
    decided: int

    @property
    def total(self) -> int:
        return self.decided + sum(count for _stage, count in self.waiting)

    @property
    def overdue(self) -> int:
        return sum(count for stage, count in self.waiting if stage.is_overdue)


def lines(queue: Queue, unit: str) -> tuple[list[Line], Line]:
    """A line for each `college` or `school_class` that has cases, the most overdue first, and their sum."""
    groups = {each.number: queue.at(each) for each in queue.stages}
    groups[0] = queue.scope().filter(progress__isnull=False, progress__stage=None)
    counts: dict[tuple[int | None, str | None], Counter[int]] = defaultdict(Counter)
    for number, cases in groups.items():
        for pk, name, count in cases.values_list(unit, f"{unit}__name").annotate(Count("pk")):
            counts[pk, name][number] = count

    def line(pk: int | None, name: str | None, found: Counter[int]) -> Line:
        return Line(pk, name, [(stage, found[stage.number]) for stage in queue.stages], found[0])

    each_unit = [line(pk, name, found) for (pk, name), found in counts.items()]
    each_unit.sort(key=lambda each: (-each.overdue, each.name is None, each.name))
    return each_unit, line(None, None, sum(counts.values(), Counter()))
