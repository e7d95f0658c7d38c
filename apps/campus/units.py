"""Services for colleges and classes."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.campus.models import College, SchoolClass, Status, Student
from apps.campus.staff import give_classes, take_classes


def active_counsellors() -> QuerySet[User]:
    return User.objects.filter(role=Role.COUNSELLOR, is_active=True)


def classes_without_counsellor() -> QuerySet[SchoolClass]:
    """Classes that have students, and no counsellor of their own or for their whole college."""
    return SchoolClass.objects.filter(
        ~Exists(active_counsellors().filter(classes=OuterRef("pk"))),
        ~Exists(active_counsellors().filter(colleges=OuterRef("college"))),
        Exists(Student.objects.filter(school_class=OuterRef("pk"), status=Status.ENROLLED)),
    )


def classless_without_counsellor() -> QuerySet[Student]:
    covered = College.objects.filter(staff__in=active_counsellors())
    return Student.objects.filter(status=Status.ENROLLED, school_class=None).exclude(college__in=covered)


@transaction.atomic
def save_college(actor: User, college: College) -> None:
    require(actor, Role.OFFICE)
    action = gettext_noop("Changed a college") if college.pk else gettext_noop("Added a college")
    college.save()
    audit.record(actor, action, college)


@transaction.atomic
def save_class(actor: User, school_class: SchoolClass, counsellors: Collection[User]) -> None:
    require(actor, Role.OFFICE)
    action = gettext_noop("Changed a class") if school_class.pk else gettext_noop("Added a class")
    school_class.save()
    audit.record(actor, action, school_class)
    held, chosen = set(school_class.counsellors.all()), set(counsellors)
    for user in held - chosen:
        take_classes(actor, user, [school_class])
    for user in chosen - held:
        give_classes(actor, user, [school_class])
