"""The committee's list, as the apps above it read and write it."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.campus.models import Round
from apps.campus.rounds import require_open
from apps.committee.models import CommitteeList, Listing


def rounds_with_complete_list(up_to: Round) -> QuerySet[Round]:
    """Latest first. A list is complete once imported, unless the office says otherwise, or once closed."""
    return Round.objects.up_to(up_to).filter(
        Q(closed_at__isnull=False)
        | Q(committee_list__marked_complete=True)
        | Q(committee_list__marked_complete=None, committee_list__imported=True)
    )


def is_complete(round: Round) -> bool:
    return rounds_with_complete_list(round).filter(pk=round.pk).exists()


@transaction.atomic
def mark_complete(actor: User, round: Round, *, complete: bool) -> None:
    require(actor, Role.OFFICE)
    require_open(round)
    CommitteeList.objects.update_or_create(round=round, defaults={"marked_complete": complete})
    audit.record(actor, gettext_noop("Said whether a list is complete"), round, complete=complete)


def write_decisions(listings: Iterable[Listing]) -> None:
    """Called by the last stage of review, inside its transaction. No import can then replace them."""
    rows = list(listings)
    for row in rows:
        row.decided = True
    Listing.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["enrolment"],
        update_fields=["level", "decided", "prompted"],
    )
