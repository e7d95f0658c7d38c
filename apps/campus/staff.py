"""Services for staff accounts and whom they look after."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import STAFF, Role, User
from apps.accounts.refusal import Refusal
from apps.accounts.services import save_account
from apps.campus.models import College, SchoolClass


@transaction.atomic
def save_staff(actor: User, user: User, colleges: Collection[College]) -> None:
    """What the role has no use for is dropped, so that a later change of role revives no old access."""
    if user.role not in STAFF:
        raise Refusal(gettext("A member of staff cannot be given the role of a student."))
    save_account(actor, user)
    if user.role != Role.COUNSELLOR:
        take_classes(actor, user, list(user.classes.all()))
    chosen = set() if user.is_office else {college.pk for college in colleges}
    if chosen != set(user.colleges.values_list("pk", flat=True)):
        user.colleges.set(chosen)
        audit.record(actor, gettext_noop("Changed someone's colleges"), user, colleges=sorted(chosen))


@transaction.atomic
def give_classes(actor: User, user: User, classes: Collection[SchoolClass]) -> None:
    require(actor, Role.OFFICE)
    if user.role != Role.COUNSELLOR:
        raise Refusal(gettext("Only a counsellor can be given classes."))
    if classes:
        user.classes.add(*classes)
        audit.record(actor, gettext_noop("Gave classes to a counsellor"), user, classes=_ids(classes))


@transaction.atomic
def take_classes(actor: User, user: User, classes: Collection[SchoolClass]) -> None:
    require(actor, Role.OFFICE)
    if classes:
        user.classes.remove(*classes)
        audit.record(actor, gettext_noop("Took classes from a counsellor"), user, classes=_ids(classes))


def _ids(classes: Collection[SchoolClass]) -> list[int]:
    return sorted(school_class.pk for school_class in classes)
