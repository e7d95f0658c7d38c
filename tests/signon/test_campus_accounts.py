"""Against a small CAS server on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse

from apps.accounts.models import Role, User
from apps.accounts.services import issue_password
from apps.signon.campus_accounts import allow, disallow
from tests.api.calling import program_of

SUCCESS = """<cas:authenticationSuccess><cas:user>{}</cas:user>
<cas:attributes><cas:number>S3</cas:number><cas:role>office</cas:role></cas:attributes>
</cas:authenticationSuccess>"""
FAILURE = '<cas:authenticationFailure code="INVALID_TICKET"/>'
RESPONSE = '<cas:serviceResponse xmlns:cas="http://www.yale.edu/tp/cas">{}</cas:serviceResponse>'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.asked.append((url.path, query.get("renew")))
        name = self.server.tickets.pop((query.get("ticket"), query["service"]), None)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            (self.server.page or RESPONSE.format(SUCCESS.format(name) if name else FAILURE)).encode()
        )

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.tickets, server.asked, server.page = {}, [], ""
        settings.CAS_URL = f"http://127.0.0.1:{server.server_port}/cas"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def ticket_link(server, client, name, **query):
    login = urlsplit(client.get(reverse("signon:to_campus", query=query)).url)
    assert login.path == "/cas/login"
    service = dict(parse_qsl(login.query))["service"]
    server.tickets["ST-1", service] = name
    return f"{service}?ticket=ST-1"


def sign_on(server, name):
    client = Client()
    client.get(ticket_link(server, client, name))
    return get_user(client)


@pytest.mark.parametrize(
    ("version", "path"), [("2", "/cas/serviceValidate"), ("3", "/cas/p3/serviceValidate")]
)
def test_a_student_is_matched_by_number(campus, server, settings, version, path):
    settings.CAS_VERSION = version
    user = sign_on(server, "S3")
    assert (user.role, user.student.number, user.has_usable_password()) == (Role.STUDENT, "S3", False)
    assert server.asked == [(path, "true")]


def test_the_number_may_come_in_an_attribute(campus, server, settings):
    settings.CAS_ATTRIBUTE = "number"
    assert sign_on(server, "u1234").username == "S3"
    settings.CAS_ATTRIBUTE = "absent"
    assert sign_on(server, "S3").is_anonymous


def test_staff_get_in_only_once_the_office_allows_it(campus, server, settings):
    assert sign_on(server, "office").is_anonymous
    assert sign_on(server, "counsellor").is_anonymous
    assert sign_on(server, "stranger").is_anonymous
    assert not User.objects.filter(username="stranger").exists()

    allow(campus.office, User.objects.filter(username="counsellor"))
    issue_password(campus.office, campus.counsellor)
    settings.SECOND_FACTOR_REQUIRED, client = True, Client()
    client.get(ticket_link(server, client, "counsellor"))
    assert client.get("/").status_code == 200

    User.objects.filter(username="counsellor").update(is_active=False)
    assert sign_on(server, "counsellor").is_anonymous


def test_a_ticket_works_only_in_the_browser_that_asked_for_it(campus, server, client):
    link, other = ticket_link(server, client, "S3"), Client()
    other.get(link)
    assert get_user(other).is_anonymous
    client.get(link.replace("ST-1", "ST-2"))
    assert get_user(client).is_anonymous


@pytest.mark.parametrize(("asked", "reached"), [("/review/?q=1", "/review/?q=1"), ("//elsewhere.test/", "/")])
def test_it_returns_only_to_this_site(campus, server, client, asked, reached):
    assert client.get(ticket_link(server, client, "S3", next=asked)).url == reached


@pytest.mark.parametrize("page", ["Under maintenance", "<html/>"])
def test_a_broken_server_gets_a_clear_message(campus, server, client, page):
    server.page = page
    assert "did not answer" in client.get(ticket_link(server, client, "S3"), follow=True).text


def test_stopping_campus_sign_on_ends_its_sessions_and_tokens(campus, server, client):
    allow(campus.office, User.objects.filter(username="counsellor"))
    client.get(ticket_link(server, client, "counsellor"))
    callers = (client, program_of(campus.counsellor))
    assert [each.get("/api/rounds/").status_code for each in callers] == [200, 200]
    disallow(campus.office, campus.counsellor)
    assert [each.get("/api/rounds/").status_code for each in callers] == [302, 401]
    assert get_user(client).is_anonymous
