from django.http import HttpRequest

from apps.campus.models import Round

SESSION_KEY = "round"


def current_round(request: HttpRequest) -> Round | None:
    """The round that `?round=PK` names, else the one that this session last named, else the newest."""
    rounds = {str(round.pk): round for round in Round.objects.all()}
    if asked := rounds.get(request.GET.get("round", "")):
        work_in(request, asked)
    return rounds.get(str(request.session.get(SESSION_KEY))) or next(iter(rounds.values()), None)


def work_in(request: HttpRequest, round: Round) -> None:
    # An unchanged session costs no write.
    if request.session.get(SESSION_KEY) != round.pk:
        request.session[SESSION_KEY] = round.pk
