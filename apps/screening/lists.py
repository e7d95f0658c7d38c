"""The run's list against the committee's, at any quota. It reads the results, so withdrawals show at once."""

from dataclasses import dataclass
from statistics import fmean

from apps.screening.models import Run
from hardship.evaluation.shares import SMALLEST_GROUP, share_of
from hardship.vocabulary import Figure


@dataclass(frozen=True)
class Group:
    students: int
    daily_spend: float | None  # The mean; withheld where too few have card data.


@dataclass(frozen=True)
class Lists:
    everyone: Group
    committee: Group
    screened: Group
    on_both: int

    @property
    def match(self) -> dict[str, float]:
        return share_of(self.on_both, self.screened.students)

    @property
    def by_chance(self) -> float:
        return self.committee.students / self.everyone.students

    @property
    def found(self) -> float:
        return self.on_both / self.committee.students


def compare_lists(run: Run, pool: str, quota: int | None) -> Lists | None:
    """The quota is the committee's own unless given. None where its list is too short to compare."""
    compared = run.results.filter(pool=pool, assessed=True).exclude(enrolment__listing__prompted=True)
    ranked = list(
        compared.order_by("rank", "pk").values_list("listed_rank", f"figures__{Figure.DAILY_SPEND}")
    )
    listed = [row for row in ranked if row[0]]
    if len(listed) < SMALLEST_GROUP:
        return None
    chosen = ranked[: max(quota or len(listed), SMALLEST_GROUP)]
    return Lists(_group(ranked), _group(listed), _group(chosen), sum(level > 0 for level, _spend in chosen))


def _group(rows: list[tuple[int, float | None]]) -> Group:
    spends = [spend for _level, spend in rows if spend is not None]
    return Group(len(rows), fmean(spends) if len(spends) >= SMALLEST_GROUP else None)
