import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from apps.api import rate, tokens
from apps.api.models import Scope


@pytest.fixture(autouse=True)
def three_a_minute(settings):
    settings.REQUESTS_A_MINUTE = 3


def statuses(client, url, **options):
    return [client.get(url, **options).status_code for _ in range(4)]


def test_each_token_has_its_own_allowance(campus, client):
    for _ in range(2):
        headers = {"Authorization": f"Bearer {tokens.issue(campus.office, 'A program', Scope.READ, 1)}"}
        assert statuses(client, "/api/rounds/", headers=headers) == [200, 200, 200, 429]
    with CaptureQueriesContext(connection) as queries:
        refused = client.get("/api/rounds/", headers=headers)
    assert "Too many requests" in refused.json()["detail"]
    assert 0 < int(refused["Retry-After"]) <= 60
    assert len(queries) == 0


def test_accounts_at_one_address_are_counted_apart_and_across_sessions(campus, client):
    for user in (campus.student, campus.counsellor):
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        assert statuses(client, "/") == [200, 200, 200, 429]
    client.logout()
    client.force_login(campus.student, backend="django.contrib.auth.backends.ModelBackend")
    refused = client.get("/", headers={"Authorization": "Bearer other"})
    assert refused.status_code == 429
    assert "Try again in a minute" in refused.text


def test_the_allowance_comes_back(campus, browse, monkeypatch):
    client = browse(campus.student)
    assert statuses(client, "/")[-1] == 429
    later = rate.time.monotonic() + rate.WINDOW_SECONDS
    monkeypatch.setattr(rate.time, "monotonic", lambda: later)
    assert client.get("/").status_code == 200


def test_a_lecture_hall_can_reach_the_sign_in_page(campus):
    assert statuses(Client(), "/sign-in/") == [200] * 4
