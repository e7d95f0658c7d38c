"""Applicants who have no entry on the list: either an imported list left them out, or nobody has decided."""

from collections.abc import Collection
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from apps.campus.models import Round
from apps.committee.imported import standing_lists
from apps.committee.listing import rounds_with_complete_list
from apps.committee.models import ImportedLevel, Listing
from apps.questionnaires.evidence import applications_in
from apps.questionnaires.models import Application, Source
from apps.screening.models import Options

NOBODY = Q(pk__in=[])


def left_out(round: Round) -> QuerySet[Application]:
    """The committee saw these, and did not recognise them."""
    return _unlisted(round).filter(_turned_down(round))


def undecided(round: Round) -> QuerySet[Application]:
    """These are unknown, not turned down, even once the round has closed."""
    return _unlisted(round).exclude(_turned_down(round))


def unlabelled(round: Round) -> QuerySet[Application]:
    """As `undecided`, for a run, which judges for itself which groups a list covers."""
    return _unlisted(round).exclude(_in_time(round) if _has_whole_list(round) else NOBODY)


def on_application_saved(instance: Application, **_signal: Any) -> None:
    _take_back(instance.enrolment.round, Listing.objects.filter(enrolment=instance.enrolment_id))


def on_levels_imported(round: Round, **_signal: Any) -> None:
    _take_back(round, Listing.objects.filter(enrolment__round=round))


def _take_back(round: Round, listings: QuerySet[Listing]) -> None:
    """Whoever was told that they were left out waits again, once no list speaks for their application."""
    told = listings.filter(level=None, decided=False, enrolment__progress=None)
    if told.exists():
        spoken_for = applications_in(round).filter(_in_time(round), _covered(round))
        told.exclude(enrolment__in=spoken_for.values("enrolment")).delete()


def _unlisted(round: Round) -> QuerySet[Application]:
    return applications_in(round).exclude(Exists(Listing.objects.filter(enrolment=OuterRef("enrolment"))))


def _turned_down(round: Round) -> Q:
    return _in_time(round) & _covered(round) if _has_whole_list(round) else NOBODY


def _has_whole_list(round: Round) -> bool:
    return rounds_with_complete_list(round).filter(pk=round.pk, committee_list__imported=True).exists()


def _in_time(round: Round) -> Q:
    """Made before the longest list came, and not under way here. A supplement says nothing of others."""
    by_length = standing_lists(round).alias(length=Count("entries")).order_by("length", "pk")
    in_time = Q(enrolment__progress=None)
    if imported_at := by_length.values_list("upload__committed_at", flat=True).last():
        # Imported answers were collected elsewhere, and are dated only by their import.
        in_time &= Q(source=Source.IMPORT) | ~Q(submitted_at__gt=imported_at)
    return in_time


def _covered(round: Round) -> Q:
    """From a college and a year group that the lists name. Another's list may be still to come."""
    entries = ImportedLevel.objects.filter(source__in=standing_lists(round))
    named = list(entries.values_list("enrolment__college", "enrolment__entry_year").distinct())
    colleges = {college for college, _year in named}
    assessed = {year: True for _college, year in named}
    assessed |= {int(key) if key else None: ruling for key, ruling in Options.of(round).assessed.items()}
    years = [year for year in assessed if assessed[year]]
    return _one_of("enrolment__college", colleges) & _one_of("enrolment__entry_year", years)


def _one_of(field: str, values: Collection[int | None]) -> Q:
    return Q((f"{field}__in", values)) | (Q((field, None)) if None in values else NOBODY)
