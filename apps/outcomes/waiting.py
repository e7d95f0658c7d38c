from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.accounts.waiting import Waiting
from apps.campus.models import Round
from apps.outcomes import appeals, results


def waiting_for(user: User, round: Round) -> list[Waiting]:
    return _requests(user, round) + (_stranded(round) if user.is_office and not round.is_open else [])


def _stranded(round: Round) -> list[Waiting]:
    under_way = round.enrolments.filter(progress__stage__isnull=False)
    count = (results.undecided(round) | under_way).count()
    label = gettext("Cases left undecided: reopen the round to finish them")
    return [Waiting(label, count, round.get_absolute_url(), overdue=True)] if count else []


def _requests(user: User, round: Round) -> list[Waiting]:
    """From every round, since a change of circumstances may come after its round has closed."""
    found = []
    for each in Round.objects.filter(enrolments__appeals__verdict="").distinct():
        unanswered = appeals.visible_to(user, each).filter(verdict="")
        own = unanswered.filter(pk__in=appeals.for_answerer(user, each))
        for label, some in (
            (gettext("Appeals and objections to answer"), own),
            (gettext("Appeals that someone else must answer"), unanswered.exclude(pk__in=own)),
        ):
            if days := list(some.values_list("due_on", flat=True)):
                title = label if each == round else f"{label} · {each}"
                href = f"{reverse('outcomes:appeals')}?round={each.pk}"
                found.append(Waiting(title, len(days), href, min(days) < timezone.localdate()))
    return found
