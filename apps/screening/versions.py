"""A digest of each of a run's inputs, by which the pages know that it is out of date."""

from collections.abc import Callable, Collection
from dataclasses import asdict
from datetime import date
from typing import Any

from django.db.models import BigIntegerField, Count, QuerySet, Sum, Value
from django.db.models.functions import Cast, Coalesce

from apps.accounts.digests import digest
from apps.campus.models import Round
from apps.cards.holdings import card_versions
from apps.committee.models import Listing
from apps.questionnaires.evidence import answers_version

# The product of two remainders still fits in 64 bits.
PRIME = 2**31 - 1
WEIGHTS = ((48_271, 69_621, 16_807), (39_373, 742_938_285, 950_706_376))


def input_versions(
    round: Round,
    taught_by: Round | None,
    card_dates: tuple[date, date] | None,
    settings: dict[str, Any],
    skip: Collection[str],
) -> dict[str, str]:
    lists = Listing.objects.filter(level__round__in=[round, taught_by])
    digests: dict[str, Callable[[], str]] = {
        "roster": lambda: _digest(_checksum(round.enrolments.current(), "pk", "college", "entry_year")),
        "list": lambda: _digest(_checksum(lists, "enrolment", "level__rank")),
        "cards": lambda: _digest([card_versions(), card_dates, asdict(round.hours)]),
        "answers": lambda: answers_version(round),
        "settings": lambda: _digest(settings),
    }
    return {name: work_out() for name, work_out in digests.items() if name not in skip}


def _checksum(rows: QuerySet[Any], *columns: str) -> dict[str, Any]:
    """Summed by the database, since the home page asks on every visit.

    Each row adds a product of two mixtures of its columns. In a plain sum, two students who swapped colleges
    would cancel out.
    """
    values = [
        Coalesce(Cast(column, BigIntegerField()), 0, output_field=BigIntegerField()) for column in columns
    ]
    left, right = (
        sum((value * weight for value, weight in zip(values, weights, strict=False)), start=Value(1)) % PRIME
        for weights in WEIGHTS
    )
    return rows.aggregate(rows=Count("*"), total=Sum(left * right % PRIME, output_field=BigIntegerField()))


def _digest(value: object) -> str:
    return digest(value, length=16)
