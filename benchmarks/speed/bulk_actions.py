"""What the office does to a whole campus at once. Each action is timed, and then rolled back."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Notification, User
from apps.awards import approvals, payments
from apps.awards.models import NomineeState
from apps.awards.proposal import digest, propose
from apps.awards.subsidy import services as subsidy
from apps.campus.models import Round
from apps.outcomes import notices, results
from apps.outcomes.models import Circle, Release, Template
from apps.review.batch import confirm_agreed
from apps.review.queue import Queue
from apps.review.services import Seen
from apps.review.views.table import CONFIRM_ROWS


def actions(office: User, round: Round, client: Client) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each is prepared just before it is yielded, and may rely on those before it."""

    def download(method: str, address: str) -> bytes:
        response = client.generic(method, address)
        assert response.status_code == 200, address
        return response.getvalue()

    seen = {
        case.enrolment.pk: Seen.of(case) for case in Queue(office, round).first("unanimous", CONFIRM_ROWS)
    }
    yield f"confirm {len(seen)} cases", partial(confirm_agreed, office, round, seen)

    for model in (Release, Notification):
        model.objects.all().delete()
    round.notices.all().delete()
    yield "release the results", partial(results.release, office, round)
    last_day = timezone.localdate() + timedelta(days=3)
    yield "post a notice", partial(notices.post, office, round, Circle.UNIVERSITY, [], last_day)

    grant = round.programmes.all()[0]
    yield "propose awards", partial(propose, grant)
    yield "approve awards", partial(approvals.approve, office, grant, digest(propose(grant)))
    yield "pay awards", partial(payments.pay_awards, office, grant)

    month = round.subsidy_months.all()[0]
    proposed = list(month.nominees.filter(state=NomineeState.PROPOSED).values_list("pk", flat=True))
    yield "confirm a subsidy month", partial(subsidy.decide, office, month, proposed, NomineeState.CONFIRMED)
    yield "pay a subsidy month", partial(subsidy.pay_month, office, month)

    template = reverse("outcomes:export", args=[Template.objects.get().pk, round.pk])
    yield "fill a template", partial(download, "POST", template)
    yield "export the results", partial(download, "GET", reverse("review:export"))
    yield "export the audit log", partial(download, "GET", reverse("privacy:audit_export"))
