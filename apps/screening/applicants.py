"""Applicants who have no entry on the list: either an imported list left them out, or nobody has decided."""

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from apps.campus.models import Round
from apps.committee.listing import rounds_with_complete_list
from apps.committee.models import Listing
from apps.questionnaires.evidence import applications_in
from apps.questionnaires.models import Application, Source


def left_out(round: Round) -> QuerySet[Application]:
    """The committee saw these, and did not recognise them."""
    return _unlisted(round).filter(_seen_by_committee(round))


def undecided(round: Round) -> QuerySet[Application]:
    """These are unknown, not turned down, even once the round has closed."""
    return _unlisted(round).exclude(_seen_by_committee(round))


def _unlisted(round: Round) -> QuerySet[Application]:
    return applications_in(round).exclude(Exists(Listing.objects.filter(enrolment=OuterRef("enrolment"))))


def _seen_by_committee(round: Round) -> Q:
    """A complete imported list speaks for those who applied before it, unless their case is under way."""
    if not rounds_with_complete_list(round).filter(pk=round.pk, committee_list__imported=True).exists():
        return Q(pk__in=[])
    seen = Q(enrolment__progress=None)
    if imported_at := round.imported_lists.aggregate(last=Max("upload__committed_at"))["last"]:
        # Imported answers were collected elsewhere, and are dated only by their import.
        seen &= Q(source=Source.IMPORT) | ~Q(submitted_at__gt=imported_at)
    return seen
