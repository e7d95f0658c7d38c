"""Who would get a programme's awards. It reads levels and points, and never the need estimate.

A proposal is not stored. An approval carries the digest of the one that its author saw.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from math import gcd

from django.db.models import Count, QuerySet
from django.utils.translation import gettext

from apps.awards.allocation import Side, apportion, places_for, sides
from apps.awards.models import Programme, Tier
from apps.campus.models import College, Level, Status
from apps.committee.models import Listing
from apps.questionnaires.evidence import points_for

Shares = dict[int | None, int]  # By college.
Earns = dict[int, tuple[Level, Tier]]  # By the level's ID.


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


def propose(programme: Programme, shares: Shares | None = None, *, only: int | None = None) -> list[Line]:
    """With `shares`, as it would be under that split. With `only`, the one line that has that `key`."""
    used, earns = {quota.college_id: quota.used for quota in programme.quotas.all()}, _earns(programme)
    shares = programme.shares() if shares is None else shares
    eligible = _eligible(earns) if only is None else _eligible(earns).filter(enrolment__college=only or None)
    waiting, lines = _candidates(programme, _undecided(programme, eligible), earns), []
    with_eligible = set(eligible.values_list("enrolment__college", flat=True).distinct())
    for college, name in college_names().items():
        line = Line(college, name, shares.get(college, 0), used.get(college, 0))
        if only in (None, line.key) and (line.share or college in with_eligible):
            _draw(programme, line, waiting[college])
            lines.append(line)
    return lines


def places_to_give(programme: Programme) -> int:
    """Inside the line or tied. Points change who gets them but not how many, so nobody is read."""
    earns = _earns(programme)
    waiting = _by_college(programme, _undecided(programme, _eligible(earns)), earns)
    quotas = programme.quotas.all()
    return sum(sum(places_for(waiting[each.college_id], each.share - each.used)) for each in quotas)


def digest(lines: Iterable[Line]) -> str:
    def facts(group: list[Candidate]) -> list[tuple[int, ...]]:
        return [(each.enrolment_id, each.level.pk, each.tier.pk, each.tier.fen) for each in group]

    seen = [(line.key, facts(line.inside), facts(line.tied), line.tied_places) for line in lines]
    return hashlib.sha256(repr(seen).encode()).hexdigest()


def proportional_split(programme: Programme, total: int) -> Shares:
    """By what each college's listed students would take or, until there are any, by its size."""
    used = dict(programme.quotas.values_list("college", "used"))
    earns = _earns(programme)
    eligible = _by_college(programme, _eligible(earns), earns)
    weights = Counter({key: sum(cost * count for cost, count in groups) for key, groups in eligible.items()})
    weights = weights or Counter(programme.round.enrolments.current().values_list("college", flat=True))
    # Shares come in steps that awards can fill, and any odd money stays with the office.
    step = gcd(*(programme.cost(tier.fen) for tier in programme.tiers.all())) or 1
    floors: Shares = {college: amount // step for college, amount in used.items()}
    steps = apportion(total // step, {college: weights[college] for college in college_names()}, floors)
    return {college: count * step for college, count in steps.items()}


def college_names() -> dict[int | None, str]:
    return {**dict(College.objects.values_list("pk", "name")), None: gettext("No college")}


def _earns(programme: Programme) -> Earns:
    starting = {tier.level_id: tier for tier in programme.tiers.all()}
    earns, tier = {}, None
    for level in programme.round.levels.all():
        if tier := starting.get(level.pk, tier):
            earns[level.pk] = (level, tier)
    return earns


def _eligible(earns: Earns) -> QuerySet[Listing]:
    return Listing.objects.filter(
        level__in=earns, enrolment__status=Status.ENROLLED, enrolment__student__status=Status.ENROLLED
    )


def _undecided(programme: Programme, listings: QuerySet[Listing]) -> QuerySet[Listing]:
    return listings.exclude(enrolment__in=programme.awards.values("enrolment"))


def _by_college(
    programme: Programme, listings: QuerySet[Listing], earns: Earns
) -> defaultdict[int | None, list[tuple[int, int]]]:
    """What each level's award costs and how many have that level, the highest first."""
    tallies = listings.values_list("enrolment__college", "level").annotate(Count("pk"))
    found = defaultdict(list)
    for college, level, count in sorted(tallies, key=lambda row: -earns[row[1]][0].rank):
        found[college].append((programme.cost(earns[level][1].fen), count))
    return found


def _candidates(
    programme: Programme, listings: QuerySet[Listing], earns: Earns
) -> defaultdict[int | None, list[Candidate]]:
    ids = listings.values_list("enrolment", flat=True)
    points = points_for(programme.round, ids) if programme.by_points else {}
    columns = ("college", "id", "student__number", "student__name", "school_class__name")
    rows = listings.values_list("level", *(f"enrolment__{column}" for column in columns))
    found = defaultdict(list)
    for level, college, pk, number, name, school_class in rows:
        found[college].append(Candidate(pk, number, name, school_class, *earns[level], points.get(pk)))
    return found


def _draw(programme: Programme, line: Line, waiting: list[Candidate]) -> None:
    waiting.sort(key=lambda each: (-each.level.rank, each.points is None, -(each.points or 0), each.number))
    levels = [list(members) for _rank, members in groupby(waiting, lambda each: each.level.rank)]
    sizes = [(programme.cost(level[0].tier.fen), len(level)) for level in levels]
    groups = {Side.INSIDE: line.inside, Side.TIED: line.tied, Side.OUTSIDE: line.outside}
    for level, places in zip(levels, places_for(sizes, line.share - line.used), strict=True):
        placed = sides([each.points for each in level], places)
        for each, side in zip(level, placed, strict=True):
            groups[side].append(each)
        if Side.TIED in placed:
            line.tied_places = places - placed.count(Side.INSIDE)
