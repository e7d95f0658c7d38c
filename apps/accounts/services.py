from axes.utils import reset as forget_failed_sign_ins
from django.db import transaction
from django.utils.crypto import get_random_string, salted_hmac
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal

# Nothing that is easily misread on paper.
_READABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def generate_password() -> str:
    return "-".join(get_random_string(4, _READABLE) for _ in range(3))


def needs_first_admin() -> bool:
    return not User.objects.filter(role=Role.OFFICE).exists()


def setup_token() -> str:
    """Printed by the server, so that only someone at its terminal can make the first admin."""
    return salted_hmac("first-admin", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def create_first_admin(user: User) -> None:
    if not needs_first_admin():
        raise Refusal(gettext("This installation already has an office admin."))
    user.role = Role.OFFICE
    user.save()
    audit.record(user, gettext_noop("Created an account"), user, role=user.role)


@transaction.atomic
def save_account(actor: User, user: User) -> None:
    require(actor, Role.OFFICE)
    if user.pk and user.pk == actor.pk and not (user.is_active and user.is_office):
        raise Refusal(gettext("You cannot take away your own access. Ask another office admin."))
    action = gettext_noop("Changed an account") if user.pk else gettext_noop("Created an account")
    if not user.password:
        user.set_unusable_password()
    user.save()
    audit.record(actor, action, user, role=user.role, active=user.is_active)


def issue_password(actor: User, user: User, *, temporary: bool = True) -> str:
    """Replace the user's password, which also ends their sessions and lifts any lock."""
    require(actor, Role.OFFICE)
    password = generate_password()
    user.set_password(password)
    user.password_is_temporary = temporary
    with transaction.atomic():
        user.save(update_fields=["password", "password_is_temporary"])
        forget_failed_sign_ins(username=user.username)
        audit.record(actor, gettext_noop("Issued a password"), user)
    return password


def change_password(user: User, password: str) -> None:
    user.set_password(password)
    user.password_is_temporary = False
    with transaction.atomic():
        user.save(update_fields=["password", "password_is_temporary"])
        audit.record(user, gettext_noop("Changed their password"), user)
