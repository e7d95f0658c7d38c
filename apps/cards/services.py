from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.cards.holdings import survey_is_current, transactions_version
from apps.cards.models import MERCHANT_KINDS, Meaning, Merchant, RowType
from apps.jobs import services as jobs
from apps.jobs.models import Job, State


@transaction.atomic
def classify_types(actor: User, meanings: Mapping[str, str]) -> None:
    """Say what types of row mean. An empty meaning goes back to what the name suggests."""
    require(actor, Role.OFFICE)
    for name, meaning in meanings.items():
        if meaning in Meaning.values:
            RowType.objects.update_or_create(name=name, defaults={"meaning": meaning})
        elif meaning:
            raise Refusal(gettext("Choose one of the kinds in the list."))
        else:
            RowType.objects.filter(name=name).delete()
    audit.record(actor, gettext_noop("Classified types of card row"), types=len(meanings))


@transaction.atomic
def correct_merchant(actor: User, merchant: Merchant, kind: str) -> None:
    """An empty kind goes back to the inferred one."""
    require(actor, Role.OFFICE)
    if kind and kind not in MERCHANT_KINDS:
        raise Refusal(gettext("Choose one of the kinds in the list."))
    merchant.corrected_kind = kind
    merchant.save(update_fields=["corrected_kind"])
    audit.record(actor, gettext_noop("Corrected a merchant's kind"), merchant)


@transaction.atomic
def pending_survey(actor: User) -> Job | None:
    """The job that brings the merchants up to date, started if need be. `None` if they already are."""
    require(actor, Role.OFFICE)
    if survey_is_current():
        return None
    key = f"merchants:{transactions_version()}"
    latest = Job.objects.filter(key=key).first()
    return latest if latest and latest.state != State.DONE else jobs.start(actor, "cards.survey", key=key)
