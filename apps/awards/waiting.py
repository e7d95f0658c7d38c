from django.db.models import Count
from django.urls import reverse
from django.utils.translation import gettext

from apps.accounts.models import STAFF, User
from apps.accounts.waiting import Waiting
from apps.awards.models import NomineeState
from apps.awards.subsidy.places import nominees_for
from apps.campus.models import Round


def waiting_for(user: User, round: Round) -> list[Waiting]:
    if user.role not in STAFF or not round.is_open:
        return []
    labels = {NomineeState.PROPOSED.value: gettext("Meal subsidy %(month)s: names to confirm")}
    if user.is_office:
        labels[NomineeState.CONFIRMED] = gettext("Meal subsidy %(month)s: confirmed, to pay")
    unpaid = nominees_for(user, round).filter(payment=None, state__in=labels)
    tallies = unpaid.values_list("month", "month__first_day", "state").annotate(Count("pk"))
    found = [
        Waiting(labels[state] % {"month": f"{day:%Y-%m}"}, count, reverse("awards:month", args=[pk]))
        for pk, day, state, count in tallies.order_by("month__first_day", "-state")
    ]
    for programme in round.programmes.all() if user.is_office else []:
        name = {"programme": programme}
        found += [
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
