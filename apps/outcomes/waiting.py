from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.accounts.waiting import Waiting
from apps.campus.models import Round
from apps.outcomes import appeals, results
from apps.outcomes.models import Appeal
from apps.screening.applicants import left_out, undecided


def waiting_for(user: User, round: Round) -> list[Waiting]:
    found = _requests(user, round)
    if user.is_office:
        found += _untold(round) if round.is_open else _stranded(round)
    return found


def _untold(round: Round) -> list[Waiting]:
    count = left_out(round).count() if results.is_released(round) else 0
    label = gettext("Applicants whom the imported list leaves out, and who have not been told")
    return [Waiting(label, count, reverse("outcomes:index", query={"round": round.pk}))] if count else []


def _stranded(round: Round) -> list[Waiting]:
    unfinished = Q(pk__in=undecided(round).values("enrolment")) | Q(progress__stage__isnull=False)
    count = round.enrolments.filter(unfinished).count()
    label = gettext("Cases left undecided: reopen the round to finish them")
    return [Waiting(label, count, round.get_absolute_url(), overdue=True)] if count else []


def _requests(user: User, round: Round) -> list[Waiting]:
    """From every round, since a change of circumstances may come after its round has closed."""
    found = []
    for each in Round.objects.filter(pk__in=Appeal.objects.filter(verdict="").values("enrolment__round")):
        unanswered = appeals.visible_to(user, each).filter(verdict="")
        own = appeals.for_answerer(user, each).filter(verdict="")
        for label, some in (
            (gettext("Appeals and objections to answer"), own),
            (gettext("Appeals that someone else must answer"), unanswered.exclude(pk__in=own)),
        ):
            if days := list(some.values_list("due_on", flat=True)):
                title = label if each == round else f"{label} · {each}"
                href = reverse("outcomes:appeals", query={"round": each.pk})
                found.append(Waiting(title, len(days), href, min(days) < timezone.localdate()))
    return found
