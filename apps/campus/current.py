from django.http import HttpRequest

from apps.campus.models import Round

SESSION_KEY = "round"


def current_round(request: HttpRequest) -> Round | None:
    """The round that `?round=PK` names, else the one that this session last named, else the newest."""
    rounds = {str(round.pk): round for round in Round.objects.all()}
    asked = request.GET.get("round")
    if asked in rounds and asked != request.session.get(SESSION_KEY):
        request.session[SESSION_KEY] = asked
    return rounds.get(request.session.get(SESSION_KEY, "")) or next(iter(rounds.values()), None)
