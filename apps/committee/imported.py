"""Keeping a round's listings in step with the imports that stand."""

from apps.campus.imports.known import batches
from apps.campus.models import Round
from apps.committee.models import CommitteeList, ImportedLevel, Listing


def rebuild_listings(round: Round) -> None:
    """Every write is conditional on `decided`, so a decision made meanwhile is safe too."""
    lists = round.imported_lists.all()
    CommitteeList.objects.update_or_create(round=round, defaults={"imported": lists.exists()})
    if latest_full := lists.filter(replaces_earlier=True).last():
        lists = lists.filter(pk__gte=latest_full.pk)
    entries = ImportedLevel.objects.filter(source__in=lists).order_by("source_id")
    wanted = {
        enrolment: level
        for enrolment, level in dict(entries.values_list("enrolment", "level")).items()
        if level
    }

    undecided = Listing.objects.filter(enrolment__round=round, decided=False)
    held = dict(undecided.values_list("enrolment", "level"))
    for stale in batches([enrolment for enrolment, level in held.items() if wanted.get(enrolment) != level]):
        Listing.objects.filter(enrolment__in=stale, decided=False).delete()
    new = (
        Listing(enrolment_id=each, level_id=level)
        for each, level in wanted.items()
        if held.get(each) != level
    )
    Listing.objects.bulk_create(new, batch_size=2000, ignore_conflicts=True)
