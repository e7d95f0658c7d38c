"""Sending the email that notifications owe. The server does this beside its pages, never inside one."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.utils import timezone, translation

from apps.accounts.models import Notification

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=15)
GIVE_UP_AFTER = timedelta(days=3)


def send_due() -> None:
    """A failure leaves the email owed, and the notification is in the app whatever happens."""
    if not settings.EMAIL_HOST:
        return
    due = Notification.objects.filter(mail_due__lte=timezone.now()).select_related("user")
    for notification in due.order_by("mail_due")[:500]:
        row, now = Notification.objects.filter(pk=notification.pk), timezone.now()
        # Of two servers, one gets the claim.
        if not row.filter(mail_due=notification.mail_due).update(mail_due=now + RETRY_AFTER):
            continue
        user = notification.user
        try:
            if user.is_active and user.email and now - notification.at < GIVE_UP_AFTER:
                send_mail("AidPortal", _body(notification), None, [user.email])
        except (OSError, ValueError) as error:
            # The error's own text may hold the address.
            logger.warning("Email %s was not sent (%s); trying later", notification.pk, type(error).__name__)
        else:
            row.update(mail_due=None)


def _body(notification: Notification) -> str:
    """In every language, since an account has none of its own."""
    lines = []
    for language, _name in reversed(settings.LANGUAGES):
        with translation.override(language):
            lines.append(str(notification))
    if settings.PUBLIC_URL:
        lines.append(settings.PUBLIC_URL + notification.href)
    return "\n\n".join(lines)
