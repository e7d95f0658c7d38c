"""Telling people that something needs them."""

from collections.abc import Iterable
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.models import Notification, User


def notify(users: Iterable[User | None], message: str, href: str) -> None:
    """Call this in the transaction of the change. The server's mail chore sends any email later.

    `message` is a fixed sentence marked with `gettext_noop`, so it can name nobody and reveal nothing.
    `href` is a path on this site. Whoever has the same notification unread gets no second one.
    """
    Notification.objects.bulk_create(
        (
            Notification(user=user, message=message, href=href, mail_due=_mail_due(user))
            for user in users
            if user and user.pk and user.is_active
        ),
        batch_size=2000,
        ignore_conflicts=True,
    )


def unread(user: User) -> QuerySet[Notification]:
    return user.notifications.filter(read_at=None)


def mark_read(notifications: QuerySet[Notification]) -> None:
    notifications.filter(read_at=None).update(read_at=timezone.now(), mail_due=None)


@transaction.atomic
def set_own_email(user: User, email: str) -> None:
    user.email = email
    user.save(update_fields=["email"])
    audit.record(user, gettext_noop("Changed their email address"), user)


def _mail_due(user: User) -> datetime | None:
    return timezone.now() if settings.EMAIL_HOST and user.email else None
