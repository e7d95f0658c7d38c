from smtplib import SMTPException

import pytest
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from apps.accounts.mail import send_due
from apps.accounts.models import Notification, User
from apps.accounts.notifications import notify, unread

MESSAGE = "Notifications"


class BrokenMail(BaseEmailBackend):
    def send_messages(self, messages):
        raise SMTPException


@pytest.fixture
def reader(office, settings):
    settings.EMAIL_HOST = "localhost"
    office.email = "aid@example.edu"
    office.save()
    return office


def test_an_unread_twin_is_not_repeated(office, browse):
    notify([office, office, None, User.operator()], MESSAGE, "/audit/")
    notify([office], MESSAGE, "/audit/")
    link = reverse("accounts:notification", args=[Notification.objects.get().pk])
    assert browse(office).get(link).url == "/audit/"
    assert not unread(office).exists()
    notify([office], MESSAGE, "/audit/")
    assert unread(office).count() == 1


def test_email_goes_once_and_only_for_what_was_committed(reader, mailoutbox):
    with transaction.atomic():
        notify([reader], "Undone.", "/")
        transaction.set_rollback(True)
    notify([reader], MESSAGE, "/")
    assert mailoutbox == []
    send_due()
    send_due()
    assert [(mail.to, mail.body) for mail in mailoutbox] == [(["aid@example.edu"], f"消息通知\n\n{MESSAGE}")]


def test_no_email_is_owed_where_none_is_configured(reader, settings):
    settings.EMAIL_HOST = ""
    notify([reader], MESSAGE, "/")
    assert Notification.objects.get().mail_due is None


def test_a_mail_failure_loses_nothing(reader, settings, mailoutbox):
    working, settings.EMAIL_BACKEND = settings.EMAIL_BACKEND, f"{__name__}.BrokenMail"
    notify([reader], MESSAGE, "/")
    send_due()
    assert unread(reader).get().mail_due > timezone.now()
    settings.EMAIL_BACKEND = working
    Notification.objects.update(mail_due=timezone.now())
    send_due()
    assert len(mailoutbox) == 1


def test_a_user_or_the_office_sets_an_address(campus, browse):
    browse(campus.student).post(reverse("accounts:notifications"), {"email": "s1@example.edu"})
    client, url = browse(campus.office), campus.own.student.get_absolute_url()
    assert "s1@example.edu" in client.get(url).text
    client.post(url, {"status": "enrolled", "email": "new@example.edu"})
    assert User.objects.get(pk=campus.student.pk).email == "new@example.edu"
