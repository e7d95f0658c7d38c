from collections import Counter

from django.db.models import Count
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.accounts.waiting import Waiting
from apps.campus.models import Round
from apps.review.models import HIGHEST_STAGE
from apps.review.queue import Queue


def waiting_for(user: User, round: Round) -> list[Waiting]:
    """The user's cases at each stage and, for those higher up, what is overdue below them."""
    if user.is_student or not round.is_open:
        return []
    queue, query, items, late = Queue(user, round), {"round": round.pk}, [], 0
    at = Coalesce("progress__stage", queue.stages[0].number)
    own = Counter(dict(queue.members("waiting").values_list(at).annotate(Count("pk"))))
    for stage in queue.stages:
        label = gettext("Cases to decide: %(stage)s") % {"stage": stage}
        items.append(
            Waiting(label, own[stage.number], reverse("review:table", query=query), stage.is_overdue)
        )
        if stage.is_overdue and stage.number < HIGHEST_STAGE[user.role]:
            late += queue.at(stage).count() - own[stage.number]
    label = gettext("Cases overdue at an earlier stage")
    items.append(Waiting(label, late, reverse("review:progress", query=query), overdue=True))
    return [item for item in items if item.count]
