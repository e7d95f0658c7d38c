from django.urls import reverse
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.accounts.waiting import Waiting
from apps.privacy.due import Due
from apps.privacy.models import LegalBasis


def waiting_for(user: User) -> list[Waiting]:
    if not user.is_office:
        return []
    waiting = []
    if not LegalBasis.objects.exists():
        label = gettext("Record the legal basis for analysing cards")
        waiting.append(Waiting(label, 1, reverse("privacy:basis")))
    for what, count in Due.soon().records():
        label = gettext("To be deleted within 30 days: %(what)s") % {"what": what}
        waiting.append(Waiting(label, count, reverse("privacy:index")))
    return waiting
