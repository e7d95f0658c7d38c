from django.urls import reverse
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.accounts.waiting import Waiting
from apps.campus.models import Round
from apps.insights.forecast.page import aided_outlooks
from apps.insights.models import Topic
from apps.insights.scope import Scope


def waiting_for(user: User, round: Round) -> list[Waiting]:
    if user.is_student or user.is_office:
        return []
    count = aided_outlooks(Scope(Topic.FORECAST, user, round)).filter(slipping=True).count()
    href = reverse("insights:forecast", query={"round": round.pk})
    return [Waiting(gettext("Aided students whose grades may slip"), count, href)] if count else []
