"""A real Chromium. While Playwright runs, its event loop makes Django refuse the database on this thread.

So a test names the fixtures that make its data before `visit`, and reaches the database later by `aside`.
"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.contrib.auth.hashers import make_password
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from apps.accounts.models import User
from tests.programs import program

PASSWORD = "correct-horse-battery"
FAULTS = Path(__file__).with_name("faults.js").read_text()
FEATURES_OFF = (
    # The address bar's own pages, and a fresh renderer for each page, cost a third of the browser's time.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,RenderDocument,"
    # This list replaces Playwright's, which needs these.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding"
)
FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    # No page stays open long enough to repay optimising its scripts, or collecting their garbage.
    "--js-flags=--no-maglev --no-turbofan --single-threaded --min-semi-space-size=64",
    f"--disable-features={FEATURES_OFF}",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]
expect.set_options(timeout=60_000)


def aside(work):
    """The result of `work`, done on a thread that may use the database."""
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(work)
        thread.submit(connections.close_all)
    return done.result()


def give_passwords():
    User.objects.update(password=make_password(PASSWORD))


@pytest.fixture
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def address(live_server, transactional_db):
    return live_server.url


@pytest.fixture
def visit(address, chromium):
    """`visit()` is a page in a browser of its own, signed in if given a username.

    The test fails if a page throws, breaks the content security policy, or asks another site for anything.
    """
    faults = []

    def watch(page):
        def note(fault):
            faults.append(f"{page.url} {fault}")

        page.on("pageerror", note)
        page.on("console", lambda line: "Content Security Policy" in line.text and note(line.text))
        page.on("request", lambda asked: address in asked.url or note(asked.url))

    def open_page(username=None, **options):
        context = chromium.new_context(base_url=address, **{"locale": "en-GB", **options})
        context.on("page", watch)
        page = context.new_page()
        if username:
            page.goto("/sign-in/")
            sign_in(page, username)
        return page

    yield open_page
    assert faults == []


def sign_in(page, username):
    page.fill("[name=username]", username)
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")
