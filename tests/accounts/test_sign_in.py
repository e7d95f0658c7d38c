from collections import deque
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client
from django.urls import reverse

from apps.accounts import services, throttle
from apps.accounts.models import AuditEntry, Role, User

PASSWORD = "a long enough phrase"
LOCKED = 429


@pytest.fixture
def member(db):
    user = User(username="member", role=Role.COUNSELLOR)
    user.set_password(PASSWORD)
    user.save()
    return user


def sign_in(username, password, client=None, **extra):
    fields = {"username": username, "password": password}
    return (client or Client()).post(reverse("accounts:sign_in"), fields, **extra)


def lock(settings, spellings=("member",)):
    for attempt in range(settings.AXES_FAILURE_LIMIT):
        sign_in(spellings[attempt % len(spellings)], "wrong", REMOTE_ADDR=f"127.0.0.{attempt + 1}")


def test_signing_in_leads_home_and_is_audited(member):
    assert sign_in("member", PASSWORD).url == reverse("home")
    assert AuditEntry.objects.filter(actor=member, action="Signed in").count() == 1


def test_a_deactivated_account_is_refused_and_signed_out(member, browse):
    client = browse(member)
    User.objects.update(is_active=False)
    assert "username or password is wrong" in sign_in("member", PASSWORD).text
    assert client.get(reverse("accounts:password")).url.startswith(reverse("accounts:sign_in"))


@pytest.mark.parametrize("spellings", [("member",), ("member", " member ", "ｍｅｍｂｅｒ")])
def test_failures_lock_the_account_whatever_the_address_or_spelling(member, settings, spellings):
    lock(settings, spellings)
    response = sign_in("member", PASSWORD)
    assert response.status_code == LOCKED
    assert "Too many attempts" in response.text


def test_a_lock_spares_others_at_the_same_address(member, office, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        sign_in("office", "wrong")
    assert sign_in("office", "wrong").status_code == LOCKED
    assert sign_in("member", PASSWORD).status_code == 302


def test_a_lock_ends_after_fifteen_minutes(member, settings):
    lock(settings)
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in("member", PASSWORD).status_code == 302


def test_a_new_password_lifts_the_lock(member, office, settings):
    lock(settings)
    assert sign_in("member", services.issue_password(office, member)).status_code == 302


def test_a_flood_of_failures_is_tried_one_at_a_time(member, browse, monkeypatch):
    monkeypatch.setattr(throttle, "_latest", deque(maxlen=4))
    monkeypatch.setattr(throttle, "FAILURES", 3)
    with throttle._turn:  # As while another attempt is being checked.
        # A crowd's typing mistakes are no flood, however many they come to.
        assert [sign_in("member", typed).status_code for typed in ("wrong", PASSWORD) * 4] == [200, 302] * 4
        assert sign_in("member", PASSWORD).status_code == 302
        assert [sign_in(f"guess{at}", "wrong").status_code for at in range(4)] == [200, 200, 200, 429]
        assert "Try again in a minute" in sign_in("member", PASSWORD).text
        assert Client().get(reverse("accounts:sign_in")).status_code == 200
        assert browse(member).get(reverse("accounts:password")).status_code == 200
    assert sign_in("member", PASSWORD).status_code == 302
    monkeypatch.setattr(throttle, "MINUTE", 0)
    with throttle._turn:
        assert sign_in("member", PASSWORD).status_code == 302


def test_a_mistyped_password_is_not_stored(member):
    sign_in("member", "nearly the phrase")
    assert "nearly" not in str(AccessAttempt.objects.values().get())


@pytest.mark.parametrize("username", ["", "a\0b", "x" * 1000])
def test_an_impossible_username_gets_the_form_again(member, username):
    assert sign_in(username, "wrong").status_code == 200


def test_an_issued_password_serves_only_to_choose_another(member, office, browse, client):
    earlier_session = browse(member)
    issued = services.issue_password(office, member)
    page = reverse("accounts:password")
    assert earlier_session.get(page).status_code == 302

    sign_in("member", issued, client)
    assert client.get(reverse("home")).url == page
    kept = client.post(page, {"old_password": issued, "new_password1": issued, "new_password2": issued})
    assert "differs from the old one" in kept.text
    client.post(page, {"old_password": issued, "new_password1": PASSWORD, "new_password2": PASSWORD})
    assert client.get(reverse("home")).status_code == 200
    assert sign_in("member", PASSWORD).status_code == 302
