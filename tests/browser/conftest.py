"""A real Chromium against a real `aidportal serve`."""

import re
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.programs import AIDPORTAL, environment, program, server

PASSWORD = "correct-horse-battery"
expect.set_options(timeout=60_000)


@pytest.fixture
def chromium():
    """For one test only: while Playwright runs, its event loop makes Django refuse the database."""
    path = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    subprocess.run([*AIDPORTAL, "migrate", "--verbosity=0"], env=environment(folder), check=True)
    return folder


@pytest.fixture
def site(tmp_path, migrated):
    """A new installation. `run` calls the `aidportal` command on it, and `shell` runs Python in it."""
    folder = shutil.copytree(migrated, tmp_path / "site")

    def run(*arguments):
        command = [*AIDPORTAL, *map(str, arguments)]
        done = subprocess.run(command, env=environment(folder), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    with server(folder) as started:
        yield SimpleNamespace(
            address=started.address,
            setup_link=re.search(r"http://\S+/setup/\S+", started.greeting)[0],
            run=run,
            shell=lambda code: run("shell", "--verbosity=0", "--command", code),
        )


@pytest.fixture
def visit(chromium, site):
    """`visit()` is a page in a browser of its own, signed in if given a username.

    The test fails if a page throws, breaks the content security policy, or asks another site for anything.
    """
    faults = []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda asked: site.address in asked.url or faults.append(asked.url))

    def open_page(username=None, password=PASSWORD, **options):
        context = chromium.new_context(base_url=site.address, **{"locale": "en-GB", **options})
        context.on("page", watch)
        page = context.new_page()
        if username:
            page.goto("/sign-in/")
            page.fill("[name=username]", username)
            page.fill("[name=password]", password)
            with page.expect_navigation():
                page.press("[name=password]", "Enter")
        return page

    yield open_page
    assert faults == []
