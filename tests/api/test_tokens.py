import re
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import AuditEntry, Role, User
from apps.accounts.services import change_password, issue_password, save_account
from apps.api import tokens
from apps.api.models import Push, Scope, Token
from tests.api.access import urls
from tests.api.calling import bearing, program_of
from tests.portal.test_access import is_let_in

PAGES = {"api:reference", "api:tokens", "api:revoke"}
ONLY_CHANGE = {"api:decide", "api:answer", "api:confirm", "api:undo", "api:cancel", "api:retry"}


def works(client):
    return client.get("/api/rounds/").status_code == 200


def reach(client, listed, methods=("GET", "POST", "DELETE")):
    return {
        name
        for name, (_, *arguments) in listed.items()
        if any(is_let_in(client, method, reverse(name, args=arguments)) for method in methods)
    }


@pytest.mark.parametrize("who", ["office", "college_staff", "counsellor", "outsider"])
def test_a_token_reaches_what_its_user_does_but_no_page(campus, who):
    listed, user = urls(campus), getattr(campus, who)
    allowed = {name for name, (roles, *_) in listed.items() if who in roles} - PAGES
    assert reach(program_of(user), listed) == allowed
    reader = program_of(user, Scope.READ)
    assert reach(reader, listed) == allowed - ONLY_CHANGE
    assert reach(reader, listed, ["POST", "DELETE"]) == set()


def test_a_card_centres_token_only_sends_and_follows_its_own(campus):
    listed, client = urls(campus), program_of(campus.office, Scope.CARDS)
    assert reach(client, listed) == {"api:pushes"}
    Push.objects.update(token=Token.objects.get(scope=Scope.CARDS))
    assert reach(client, listed) == {"api:pushes", "api:push"}


def test_a_token_is_shown_once_kept_as_a_digest_and_revoked(campus, browse):
    page = browse(campus.counsellor)
    made = page.post("/api/tokens/", {"name": "Class list", "scope": "read", "days": 30})
    secret = re.search(r"aidportal_[0-9a-f]{48}", made.text)[0]
    assert secret not in page.get("/api/tokens/").text
    assert secret[10:] not in str([*Token.objects.values(), *AuditEntry.objects.values(), dict(page.session)])
    assert works(bearing(secret))
    assert not works(bearing(secret[:-1]))
    assert "Class list" not in browse(campus.outsider).get("/api/tokens/").text
    browse(campus.office).post(reverse("api:revoke", args=[Token.objects.get().pk]))
    assert bearing(secret).get("/api/rounds/").status_code == 401


def test_only_the_office_makes_a_card_centres_token_and_students_make_none(campus, browse):
    browse(campus.counsellor).post("/api/tokens/", {"name": "Cards", "scope": "cards", "days": 30})
    browse(campus.student).post("/api/tokens/", {"name": "Mine", "scope": "read", "days": 30})
    assert not Token.objects.exists()


def test_a_token_expires(campus):
    client = program_of(campus.office)
    Token.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert not works(client)


def test_a_token_stays_dead_when_its_user_comes_back(campus):
    client, user = program_of(campus.counsellor), campus.counsellor
    for user.is_active in (False, True):
        save_account(campus.office, user)
        assert not works(client)


def test_a_token_follows_its_users_role(campus):
    client = program_of(campus.office)
    User.objects.filter(pk=campus.office.pk).update(role=Role.COUNSELLOR)
    assert client.get("/api/imports/").status_code == 403
    assert client.get("/api/enrolments/").json()["count"] == 0


def test_an_issued_password_ends_tokens_and_a_chosen_one_does_not(campus):
    client = program_of(campus.counsellor)
    change_password(campus.counsellor, "correct-horse-battery")
    assert works(client)
    issue_password(campus.office, campus.counsellor)
    assert not works(client)


def test_use_is_noted_without_a_write_for_each_request(campus):
    client = program_of(campus.office)
    assert works(client)
    assert Token.objects.get().used_at
    with CaptureQueriesContext(connection) as queries:
        assert works(client)
    assert all(query["sql"].startswith("SELECT") for query in queries)


@pytest.mark.parametrize("held_at", ["signon:second_factor", "accounts:password"])
def test_a_held_session_is_held_on_every_route(campus, browse, settings, held_at):
    listed = urls(campus)
    settings.SECOND_FACTOR_REQUIRED = held_at == "signon:second_factor"
    User.objects.update(password_is_temporary=held_at == "accounts:password")
    client = browse(campus.office)
    for name, (_, *arguments) in listed.items():
        for method in ("GET", "POST"):
            with transaction.atomic():
                response = client.generic(method, reverse(name, args=arguments))
            assert response["Location"].startswith(reverse(held_at)), name


def test_a_session_changes_nothing_without_its_csrf_token(campus):
    client = Client(enforce_csrf_checks=True)
    client.force_login(campus.office, backend="django.contrib.auth.backends.ModelBackend")
    assert works(client)
    assert client.post("/api/runs/", {"round": campus.round.pk}, "application/json").status_code == 403


def test_a_password_is_no_credential(campus):
    secret = tokens.issue(campus.office, "A program", Scope.READ, 1)
    change_password(campus.office, "correct-horse-battery")
    basic = Client(headers={"Authorization": "Basic b2ZmaWNlOmNvcnJlY3QtaG9yc2UtYmF0dGVyeQ=="})
    assert basic.get("/api/rounds/").status_code == 401
    assert Client().get("/api/rounds/", {"token": secret}).status_code == 401
