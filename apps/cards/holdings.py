"""What card data is held, from the database alone: no file is opened and no numeric library loaded."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate, pairwise
from typing import Any

from django.utils import timezone

from apps.accounts.digests import digest
from apps.cards.models import CardFile, CardNumber, Merchant, MerchantSurvey
from apps.cards.row_types import Meanings, rows_by_type

YEAR = timedelta(days=364)
GAP = timedelta(days=7)
LONG_GAP = timedelta(days=120)
STRAY_SHARE = 0.02


@dataclass(frozen=True)
class Holdings:
    """Rows are counted as the files have them, so those of overlapping exports more than once."""

    files: int
    rows: int
    first_day: date | None  # Stray dates aside.
    last_day: date | None
    unclassified_rows: int


def holdings() -> Holdings:
    files, meanings = distinct_files(), Meanings()
    first, last = _span(files) or (None, None)
    unclassified = sum(rows for name, rows in rows_by_type(files).items() if meanings(name) is None)
    return Holdings(len(files), sum(file.rows for file in files), first, last, unclassified)


def latest_year() -> tuple[date, date] | None:
    """The first and last of the latest 365 days held, stray dates aside."""
    span = _span(distinct_files())
    return span and (span[1] - YEAR, span[1])


def card_versions() -> dict[str, Any]:
    """Changes whenever the figures could. Inferred merchant kinds follow from the rest."""
    corrected = Merchant.objects.exclude(corrected_kind="").order_by("pk")
    return {
        "transactions": transactions_version(),
        "merchants": digest(list(corrected.values_list("name", "corrected_kind")), length=64),
    }


def transactions_version() -> str:
    files = [(file.digest, file.stated_sign) for file in distinct_files()]
    return digest([files, card_tables(), Meanings().stated], length=64)


def card_tables() -> list[tuple[int]]:
    return list(CardNumber.objects.order_by("upload_id").values_list("upload_id").distinct())


def survey_is_current() -> bool:
    return MerchantSurvey.objects.filter(version=transactions_version()).exists()


def distinct_files() -> list[CardFile]:
    """The files held, oldest first, without exact repeats."""
    files: dict[tuple[str, int | None], CardFile] = {}
    for file in CardFile.objects.all():
        files.setdefault((file.digest, file.stated_sign), file)
    return list(files.values())


def _span(files: list[CardFile]) -> tuple[date, date] | None:
    rows: Counter[date] = Counter()
    for file in files:
        rows |= Counter({date.fromisoformat(day): count for day, count in file.rows_by_day.items()})
    if not rows:
        return None
    today = timezone.localdate()
    days = sorted(day for day in rows if day <= today) or sorted(rows)
    counts = sorted(rows[day] for day in days)
    total = sum(counts)
    # The day on which the typical row falls, which many near-empty days do not move.
    usual = next(
        count for count, so_far in zip(counts, accumulate(counts), strict=True) if 2 * so_far >= total
    )

    def end_of(ordered: list[date]) -> date:
        """A terminal with a wrong clock leaves a few rows far from the rest: step over those."""
        end, beyond = ordered[0], 0
        for day, following in pairwise(ordered):
            beyond += rows[day]
            gap, few = abs(following - day), beyond <= STRAY_SHARE * total
            if (gap > GAP and 4 * beyond < usual) or (gap > LONG_GAP and few and beyond < usual):
                end = following
        return end

    return end_of(days), end_of(days[::-1])
