"""Services for one-time codes, by which a student makes their account or resets its password."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import STAFF, User
from apps.accounts.refusal import Refusal
from apps.accounts.services import generate_password
from apps.campus.models import ActivationCode, Enrolment, Round, Student
from apps.campus.students import account_for

LIFETIME = timedelta(days=30)
NOT_ACTIVATED = Q(user=None) | Q(user__password__startswith=UNUSABLE_PASSWORD_PREFIX)


@dataclass(frozen=True)
class Slip:
    student: Student
    code: str
    expires_at: datetime


def students_of(actor: User) -> QuerySet[Student]:
    """A code opens the whole account, so having looked after a student in an earlier round is not enough."""
    require(actor, *STAFF)
    if actor.is_office:
        return Student.objects.all()
    own = Enrolment.objects.visible_to(actor).current().filter(round__in=Round.objects.all()[:1])
    return Student.objects.filter(pk__in=own.values("student"))


@transaction.atomic
def issue_codes(actor: User, students: QuerySet[Student]) -> list[Slip]:
    """New codes for those of `students` whom the actor looks after. Their earlier codes stop working."""
    expires_at = timezone.now() + LIFETIME
    chosen = students_of(actor).filter(pk__in=students.values("pk")).select_related("user", "school_class")
    slips = [Slip(student, generate_password(), expires_at) for student in chosen]
    ActivationCode.objects.bulk_create(
        [
            ActivationCode(student=slip.student, digest=_digest(slip.code), expires_at=expires_at)
            for slip in slips
        ],
        update_conflicts=True,
        unique_fields=["student"],
        update_fields=["digest", "expires_at"],
    )
    for slip in slips:
        audit.record(actor, gettext_noop("Issued an activation code"), slip.student)
    return slips


def activate(number: str, code: str, password: str) -> User:
    """Use up the code, and give the student's account this password, which ends its other sessions."""
    valid = ActivationCode.objects.filter(
        student__number=number, digest=_digest(code), expires_at__gt=timezone.now()
    ).exclude(student__user__is_active=False)
    if not valid.exists():
        raise _wrong_code()
    hashed = make_password(password)  # Slow on purpose, so kept out of the transaction.
    with transaction.atomic():
        if not valid.delete()[0]:
            raise _wrong_code()
        user = account_for(User.operator(), Student.objects.get(number=number))
        user.password, user.password_is_temporary = hashed, False
        user.save(update_fields=["password", "password_is_temporary"])
        forget_failed_sign_ins(username=user.username)
        audit.record(user, gettext_noop("Used an activation code"), user)
    return user


def _digest(code: str) -> str:
    as_printed = re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKC", code).lower())
    return salted_hmac("activation", as_printed, algorithm="sha256").hexdigest()


def _wrong_code() -> Refusal:
    return Refusal(
        gettext("This code is wrong, used or out of date. Check it, or ask your counsellor for a new one.")
    )
