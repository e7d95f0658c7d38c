"""From the first `aidportal serve` to a decision, as the office and a counsellor would go."""

import csv
import re
import subprocess
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from apps.portal.simulator import write_campus
from tests.browser.conftest import PASSWORD
from tests.programs import AIDPORTAL, environment, server


@pytest.fixture
def site(tmp_path):
    """A new installation. `run` calls the `aidportal` command on it."""
    folder = tmp_path / "site"

    def run(*arguments):
        command = [*AIDPORTAL, *map(str, arguments)]
        done = subprocess.run(command, env=environment(folder), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    with server(folder) as started:
        setup_link = re.search(r"http://\S+/setup/\S+", started.greeting)[0]
        yield SimpleNamespace(address=started.address, setup_link=setup_link, run=run)


@pytest.fixture
def address(site):
    return site.address


def upload(page, kind, path):
    page.goto(f"/imports/new/{kind}/")
    page.set_input_files("[name=file]", path)
    page.get_by_role("button", name="Upload and check").click()
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Continue").click()


def test_upload_run_review_and_decide(site, visit, tmp_path):
    files = write_campus(tmp_path / "files", students=200, days=70)
    office = visit()
    office.goto(site.setup_link)
    office.fill("[name=username]", "office")
    office.fill("[name=password1]", PASSWORD)
    office.fill("[name=password2]", PASSWORD)
    office.press("[name=password2]", "Enter")
    office.get_by_role("link", name="Answer later").click()
    office.get_by_role("link", name="Make a round").click()
    office.fill("[name=name]", files.round_name)
    with office.expect_navigation():
        office.press("[name=name]", "Enter")
    # A small office: the counsellor's level is final.
    office.get_by_role("link", name="Stages and deadlines").click()
    office.get_by_label("College staff").uncheck()
    office.get_by_label("Office admin").uncheck()
    office.get_by_role("button", name="Save").click()
    expect(office.get_by_text("The stages have been saved.")).to_be_visible()

    for kind in ("roster", "staff", "card-numbers", "cards", "committee"):
        upload(office, kind, getattr(files, kind.replace("-", "_")))
    office.get_by_role("button", name="Screen this round").click()
    expect(office.get_by_text("Shown one listed and one unlisted student").first).to_be_visible()

    office.goto("/review/?show=overlooked")
    number = re.search(r"\d{6,}", office.locator(".who small").first.inner_text())[0]
    give_password = (
        f"user = Student.objects.get(number='{number}').school_class.counsellors.first()\n"
        f"user.set_password('{PASSWORD}'); user.save(); print(user.username)"
    )
    username = site.run("shell", "--verbosity=0", "--command", give_password).strip()

    counsellor = visit(username)
    counsellor.locator(".who", has_text=number).get_by_role("link").click()
    expect(counsellor.locator("#committee-level")).to_have_text("Not recognised")
    expect(counsellor.locator(".reasons")).to_contain_text("in the year group")
    expect(counsellor.locator("#monthly-chart svg").first).to_be_visible()
    case = counsellor.url
    counsellor.keyboard.press("2")
    counsellor.keyboard.press("r")
    counsellor.keyboard.type("Both parents are out of work.")
    counsellor.keyboard.press("Control+Enter")
    expect(counsellor.get_by_text("Saved for")).to_be_visible()

    # The decision outlives the next run.
    site.run("screen", "--round", files.round_name)
    counsellor.goto(case)
    expect(counsellor.locator("#history")).to_contain_text("Both parents are out of work.")
    site.run("export", "results", "--round", files.round_name, "--to", tmp_path / "results.csv")
    with (tmp_path / "results.csv").open(encoding="utf-8-sig") as file:
        levels = {row["student_id"]: row["committee_level"] for row in csv.DictReader(file)}
    assert levels[number] == "困难"
