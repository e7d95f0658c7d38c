"""Who would get a programme's awards. It reads levels and points, and never the need estimate.

A proposal is not stored. An approval carries the digest of the one that its author saw.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from math import gcd

from django.utils.translation import gettext

from apps.awards.allocation import Side, apportion, sides
from apps.awards.models import Programme, Tier
from apps.campus.models import College, Level, Status
from apps.committee.models import Listing
from apps.questionnaires.evidence import sheets

Shares = dict[int | None, int]  # By college.


@dataclass
class Candidate:
    enrolment_id: int
    number: str
    name: str
    school_class: str | None
    level: Level
    tier: Tier
    points: float | None = None


@dataclass
class Line:
    """One college's students who have no decision yet, in order."""

    college_id: int | None
    name: str
    share: int
    used: int
    inside: list[Candidate] = field(default_factory=list)
    tied: list[Candidate] = field(default_factory=list)
    outside: list[Candidate] = field(default_factory=list)
    tied_places: int = 0

    @property
    def key(self) -> int:
        return self.college_id or 0

    @property
    def fen(self) -> int:
        """What the proposal would pay once its tie is settled."""
        tied = self.tied[0].tier.fen * self.tied_places if self.tied else 0
        return sum(each.tier.fen for each in self.inside) + tied


def propose(programme: Programme, shares: Shares | None = None, *, with_points: bool = True) -> list[Line]:
    """With `shares`, as it would be under that split."""
    quotas = {quota.college_id: quota for quota in programme.quotas.all()}
    if shares is None:
        shares = programme.shares()
    decided = set(programme.awards.values_list("enrolment", flat=True))
    found = sheets(programme.round) if programme.by_points and with_points else {}
    eligible, lines = _eligible(programme), []
    for college, name in college_names().items():
        waiting = [each for each in eligible[college] if each.enrolment_id not in decided]
        for each in waiting:
            each.points = found[each.number].points if each.number in found else None
        line = Line(college, name, shares.get(college, 0), quotas[college].used if college in quotas else 0)
        _draw(programme, line, waiting)
        if line.share or eligible[college]:
            lines.append(line)
    return lines


def places_to_give(programme: Programme) -> int:
    """Inside the line or tied. Points, which are slow to add up, change who gets them but not how many."""
    return sum(len(line.inside) + line.tied_places for line in propose(programme, with_points=False))


def digest(lines: Iterable[Line]) -> str:
    def facts(group: list[Candidate]) -> list[tuple[int, ...]]:
        return [(each.enrolment_id, each.level.pk, each.tier.pk, each.tier.fen) for each in group]

    seen = [(line.key, facts(line.inside), facts(line.tied), line.tied_places) for line in lines]
    return hashlib.sha256(repr(seen).encode()).hexdigest()


def proportional_split(programme: Programme, total: int) -> Shares:
    """By what each college's listed students would take or, until there are any, by its size."""
    used = dict(programme.quotas.values_list("college", "used"))
    eligible = _eligible(programme)
    weights = Counter({key: sum(programme.cost(each.tier.fen) for each in eligible[key]) for key in eligible})
    weights = weights or Counter(programme.round.enrolments.current().values_list("college", flat=True))
    # Shares come in steps that awards can fill, and any odd money stays with the office.
    step = gcd(*(programme.cost(tier.fen) for tier in programme.tiers.all())) or 1
    floors: Shares = {college: amount // step for college, amount in used.items()}
    steps = apportion(total // step, {college: weights[college] for college in college_names()}, floors)
    return {college: count * step for college, count in steps.items()}


def college_names() -> dict[int | None, str]:
    return {**dict(College.objects.values_list("pk", "name")), None: gettext("No college")}


def _eligible(programme: Programme) -> defaultdict[int | None, list[Candidate]]:
    starting = {tier.level_id: tier for tier in programme.tiers.all()}
    earns, tier = {}, None
    for level in programme.round.levels.all():
        if tier := starting.get(level.pk, tier):
            earns[level.pk] = (level, tier)
    listings = Listing.objects.filter(
        level__in=earns, enrolment__status=Status.ENROLLED, enrolment__student__status=Status.ENROLLED
    )
    columns = ("college", "id", "student__number", "student__name", "school_class__name")
    found = defaultdict(list)
    for level_id, college, pk, number, name, school_class in listings.values_list(
        "level", *(f"enrolment__{column}" for column in columns)
    ):
        found[college].append(Candidate(pk, number, name, school_class, *earns[level_id]))
    return found


def _draw(programme: Programme, line: Line, waiting: list[Candidate]) -> None:
    waiting.sort(key=lambda each: (-each.level.rank, each.points is None, -(each.points or 0), each.number))
    groups = {Side.INSIDE: line.inside, Side.TIED: line.tied, Side.OUTSIDE: line.outside}
    left = line.share - line.used
    for _rank, members in groupby(waiting, lambda each: each.level.rank):
        level = list(members)
        cost = programme.cost(level[0].tier.fen)
        places = left // cost
        placed = sides([each.points for each in level], places)
        for each, side in zip(level, placed, strict=True):
            groups[side].append(each)
        if Side.TIED in placed:
            line.tied_places = places - placed.count(Side.INSIDE)
        # A lower level never passes a higher one just because its tier is cheaper.
        left = max(left - cost * len(level), 0)
