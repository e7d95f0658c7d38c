from apps.accounts.models import User
from apps.accounts.waiting import Waiting
from apps.awards import waiting as awards
from apps.campus.models import Round
from apps.insights import waiting as insights
from apps.outcomes import waiting as outcomes
from apps.privacy import waiting as privacy
from apps.review import waiting as review


def waiting_for(user: User, round: Round | None) -> list[Waiting]:
    """What every app has for this user, with the overdue first."""
    apps = (review, outcomes, awards, insights)
    found = [item for app in apps for item in app.waiting_for(user, round)] if round else []
    return sorted(privacy.waiting_for(user) + found, key=lambda item: not item.overdue)
