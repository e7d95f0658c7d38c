from django.db.models import Count, Q
from django.urls import reverse
from django.utils.translation import gettext

from apps.accounts.models import STAFF, User
from apps.accounts.waiting import Waiting
from apps.awards.models import NomineeState
from apps.awards.proposal import places_to_give
from apps.awards.subsidy.places import nominees_for, to_confirm
from apps.campus.models import Round


def waiting_for(user: User, round: Round) -> list[Waiting]:
    if user.role not in STAFF or not round.is_open:
        return []
    found = _subsidy(user, round)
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


def _subsidy(user: User, round: Round) -> list[Waiting]:
    due = Q(payment=None, state=NomineeState.CONFIRMED)
    months = (
        nominees_for(user, round)
        .values_list("month", "month__first_day")
        .annotate(to_confirm=Count("pk", filter=to_confirm(user)), due=Count("pk", filter=due))
        .order_by("month__first_day")
    )
    found = []
    for pk, day, unconfirmed, unpaid in months:
        name, page = {"month": f"{day:%Y-%m}"}, reverse("awards:month", args=[pk])
        found.append(Waiting(gettext("Meal subsidy %(month)s: names to confirm") % name, unconfirmed, page))
        if user.is_office:
            found.append(Waiting(gettext("Meal subsidy %(month)s: confirmed, to pay") % name, unpaid, page))
    return found
