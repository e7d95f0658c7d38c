from django.db.models import Count, QuerySet
from django.urls import reverse
from django.utils.translation import gettext

from apps.accounts.models import STAFF, User
from apps.accounts.waiting import Waiting
from apps.awards.models import Nominee, NomineeState
from apps.awards.proposal import places_to_give
from apps.awards.subsidy.places import nominees_for, to_confirm
from apps.campus.models import Round


def waiting_for(user: User, round: Round) -> list[Waiting]:
    if user.role not in STAFF or not round.is_open:
        return []
    found = _by_month(gettext("Meal subsidy %(month)s: names to confirm"), to_confirm(user, round))
    if user.is_office:
        due = nominees_for(user, round).filter(payment=None, state=NomineeState.CONFIRMED)
        found += _by_month(gettext("Meal subsidy %(month)s: confirmed, to pay"), due)
    for programme in round.programmes.all() if user.is_office else []:
        name = {"programme": programme}
        found += [
            Waiting(
                gettext("%(programme)s: places to approve, or ties to settle") % name,
                places_to_give(programme),
                programme.get_absolute_url(),
            ),
            Waiting(
                gettext("%(programme)s: awards to look at again") % name,
                programme.awards.changed().count(),
                reverse("awards:awards", args=[programme.pk], query={"show": "changed"}),
            ),
            Waiting(
                gettext("%(programme)s: approved, to pay") % name,
                programme.awards.payable().count(),
                programme.get_absolute_url(),
            ),
        ]
    return [each for each in found if each.count]


def _by_month(label: str, nominees: QuerySet[Nominee]) -> list[Waiting]:
    tallies = nominees.values_list("month", "month__first_day").annotate(Count("pk"))
    return [
        Waiting(label % {"month": f"{day:%Y-%m}"}, count, reverse("awards:month", args=[pk]))
        for pk, day, count in tallies.order_by("month__first_day")
    ]
