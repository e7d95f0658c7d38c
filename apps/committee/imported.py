"""Keeping a round's listings in step with the imports that stand."""

from django.db.models import QuerySet

from apps.campus.imports.known import batches
from apps.campus.models import Round
from apps.committee.models import CommitteeList, ImportedLevel, ImportedList, Listing
from apps.committee.signals import levels_imported


def standing_lists(round: Round) -> QuerySet[ImportedList]:
    """The latest corrected full list, or else the first, and all since."""
    lists = round.imported_lists.all()
    latest_full = lists.filter(replaces_earlier=True).last()
    return lists.filter(pk__gte=latest_full.pk) if latest_full else lists


def rebuild_listings(round: Round) -> None:
    """Every write is conditional on `decided`, so a decision made meanwhile is safe too."""
    imported = round.imported_lists.exists()
    CommitteeList.objects.update_or_create(round=round, defaults={"imported": imported})
    entries = ImportedLevel.objects.filter(source__in=standing_lists(round)).order_by("source_id")
    wanted = {
        enrolment: level
        for enrolment, level in dict(entries.values_list("enrolment", "level")).items()
        if level
    }

    listings = Listing.objects.filter(enrolment__round=round)
    held = dict(listings.filter(decided=False).values_list("enrolment", "level"))
    # A row with no level says that the lists leave an applicant out, and goes with the last of them.
    stale = [each for each, level in held.items() if wanted.get(each) != level or not imported]
    for some in batches(stale):
        Listing.objects.filter(enrolment__in=some, decided=False).delete()
    decided = set(listings.filter(decided=True).values_list("enrolment", flat=True))
    fresh = [each for each, level in wanted.items() if held.get(each) != level and each not in decided]
    new = (Listing(enrolment_id=each, level_id=wanted[each]) for each in fresh)
    Listing.objects.bulk_create(new, batch_size=2000, ignore_conflicts=True)
    levels_imported.send(Listing, round=round, enrolment_ids=sorted({*stale, *fresh}))
