"""Codes from an authenticator app, for staff who sign in with a local password."""

from django.db import transaction
from django.utils.translation import gettext, gettext_noop
from django_otp import verify_token
from django_otp.plugins.otp_totp.models import TOTPDevice

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import STAFF, Role, User
from apps.accounts.refusal import Refusal


def is_set_up(user: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=user, confirmed=True).exists())


@transaction.atomic
def begin(actor: User) -> TOTPDevice:
    """A new key each time, so that a key seen earlier by someone else is never the one confirmed."""
    require(actor, *STAFF)
    TOTPDevice.objects.filter(user=actor, confirmed=False).delete()
    return TOTPDevice.objects.create(user=actor, confirmed=False)


def device_of(user: User) -> TOTPDevice | None:
    return TOTPDevice.objects.filter(user=user).order_by("-confirmed").first()


def check(actor: User, code: str) -> TOTPDevice:
    """A first right code confirms the device. Each wrong one doubles the wait before the next try."""
    device = device_of(actor)
    if not (device and verify_token(actor, device.persistent_id, "".join(code.split()))):
        raise Refusal(gettext("That code is wrong or already used. Wait for the next one, and try again."))
    if not device.confirmed:
        with transaction.atomic():
            TOTPDevice.objects.filter(pk=device.pk).update(confirmed=True)
            audit.record(actor, gettext_noop("Set up a second factor"), actor)
    return device


@transaction.atomic
def reset(actor: User, user: User) -> None:
    require(actor, Role.OFFICE)
    if TOTPDevice.objects.filter(user=user).delete()[0]:
        audit.record(actor, gettext_noop("Reset a second factor"), user)
