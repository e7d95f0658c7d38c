from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.privacy.models import LegalBasis, Retention

PERIODS = [field.name for field in Retention._meta.fields if field.editable and not field.primary_key]


@transaction.atomic
def record_basis(actor: User, basis: LegalBasis) -> None:
    require(actor, Role.OFFICE)
    basis.actor_id = actor.pk
    basis.save(force_insert=True)
    audit.record(actor, gettext_noop("Recorded the legal basis"), basis)


@transaction.atomic
def set_periods(actor: User, retention: Retention) -> None:
    require(actor, Role.OFFICE)
    retention.clean_fields()
    periods = {name: getattr(retention, name) for name in PERIODS}
    Retention.objects.update_or_create(pk=1, defaults={**periods, "changed_at": timezone.now()})
    audit.record(actor, gettext_noop("Changed the retention periods"), **periods)
