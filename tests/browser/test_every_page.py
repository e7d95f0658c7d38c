"""Every page in `tests/**/access.py`, with very long names, in Chromium at the width of a phone.

Django answers first, since it refuses the database while Playwright runs. A small server then replays each
answer with its own headers, so the content security policy is in force.
"""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Concat, Left
from django.http import HttpResponse, HttpResponseNotFound
from django.test import Client, RequestFactory
from django.urls import reverse
from whitenoise.middleware import WhiteNoiseMiddleware

from apps.accounts.models import User
from apps.awards.models import Programme, Tier
from apps.campus.models import College, Level, SchoolClass, Student
from tests.browser.conftest import FAULTS
from tests.portal.test_access import FOLDERS, listed

VISITORS = ("anonymous", "office", "counsellor", "student")
LONG = " 马克思主义理论与思想政治教育中外合作办学实验班Wolfeschlegelsteinhausenbergerdorff"


@pytest.fixture
def answers(campus, browse):
    """By path and then visitor. Of those who are given the same template, only the first is kept."""
    clients = {who: Client() if who == "anonymous" else browse(getattr(campus, who)) for who in VISITORS}
    found = {}
    for folder in FOLDERS:
        with transaction.atomic():
            urls = listed(folder, campus)
            for model in (College, Level, Programme, SchoolClass, Student, Tier, User):
                most = model._meta.get_field("name").max_length
                model.objects.update(name=Left(Concat(F("name"), Value(LONG)), most))
            for name, (allowed, *arguments) in urls.items():
                path, by_template = reverse(name, args=arguments), {}
                for who in filter(allowed.__contains__, VISITORS):
                    answer = clients[who].get(path)
                    if answer.status_code == 200 and not answer.streaming:
                        template = answer.templates[0].name if answer.templates else None
                        by_template.setdefault(template, (who, answer))
                found[path] = dict(by_template.values())
            transaction.set_rollback(True)
    return found


@pytest.fixture
def address(answers, settings):
    static_files = WhiteNoiseMiddleware(lambda request: HttpResponseNotFound())

    def answer_to(path, who):
        if path == "/axe.js":
            return HttpResponse(AXE_SCRIPT, "text/javascript", headers={"Cache-Control": "max-age=600"})
        if path.startswith(settings.STATIC_URL):
            return static_files(RequestFactory().get(path))
        return answers.get(path, {}).get(who or "office", HttpResponseNotFound())

    class Replay(BaseHTTPRequestHandler):
        def do_GET(self):
            asked = urlsplit(self.path)
            answer = answer_to(asked.path, asked.query)
            self.send_response_only(answer.status_code)
            for header in answer.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(answer.getvalue())

    with ThreadingHTTPServer(("127.0.0.1", 0), Replay) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_every_page_is_accessible_fits_a_phone_and_stays_in_the_app(answers, visit):
    pages = [
        f"{path}?{who}"
        for path, by_visitor in answers.items()
        for who, answer in by_visitor.items()
        if answer.content.lstrip().startswith(b"<!doctype html>")
    ]
    assert len(pages) > 80
    page, faults = visit(viewport={"width": 360, "height": 740}), []
    for url in pages:
        page.goto(url)
        if page.query_selector("#reference"):
            page.wait_for_selector(".opblock")
        page.add_script_tag(url="/axe.js")
        faults += [f"{url} {fault}" for fault in page.evaluate(FAULTS)]
    assert not faults, "\n".join(faults)
