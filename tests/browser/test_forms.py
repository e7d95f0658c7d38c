"""Nothing typed is lost, nothing is sent twice, and a failure is seen."""

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from apps.api.models import Token
from apps.review.models import Decision
from tests.browser.conftest import FAULTS, aside, give_passwords, sign_in
from tests.questionnaires.applicants import NATIONAL_ID, submit

CLICK_TWICE = """async (button) => {
  button.click();
  await new Promise((resolve) => setTimeout(resolve, 20));
  button.click();
}"""


@pytest.fixture
def applied(transactional_db, campus):
    submit(campus)
    give_passwords()
    return campus


def faults_on(page):
    page.evaluate(AXE_SCRIPT)
    return page.evaluate(FAULTS)


def test_the_class_table_outlasts_a_failed_request_and_an_ended_session(applied, visit):
    page = visit("counsellor")
    page.goto("/review/table/")
    page.keyboard.type("rBoth parents are ill.\n2e")
    comment = page.get_by_label("Comment: Student S1")

    reveal = page.get_by_role("button", name="Show ID and phone numbers")
    page.route("**/reveal/", lambda route: route.fulfill(status=500), times=1)
    reveal.click()
    expect(page.locator("#request-failed")).to_be_visible()
    reveal.click()
    expect(page.locator("#application")).to_contain_text(NATIONAL_ID)
    expect(page.locator("#request-failed")).to_be_hidden()

    with page.expect_event("dialog") as leaving:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Progress").click(no_wait_after=True)
    assert leaving.value.type == "beforeunload"

    aside(lambda: Session.objects.all().delete())
    page.get_by_role("button", name="Save").click()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in, in a new tab").click()
    sign_in(opened.value, "counsellor")
    expect(comment).to_have_value("Both parents are ill.")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Cases saved: 1.")).to_be_visible()
    assert aside(lambda: Decision.objects.get().reason) == "Both parents are ill."


def test_an_error_takes_the_focus_and_a_double_click_sends_once(applied, visit):
    page = visit("office")
    page.goto(f"/campus/staff/{applied.office.pk}/")
    page.get_by_label("Name", exact=True).fill("Typed")
    page.get_by_label("May sign in").uncheck()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_be_focused()
    expect(page.get_by_label("Name", exact=True)).to_have_value("Typed")
    assert faults_on(page) == []

    page.get_by_label("Username").fill("counsellor")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("Username")).to_be_focused()
    expect(page.get_by_label("Username")).to_have_accessible_description("Someone already has this username.")
    assert faults_on(page) == []

    # The arrow keys reach the second choice without the first one reloading the page.
    page.goto("/campus/students/")
    page.get_by_label("Status").focus()
    for key in ("ArrowDown", "ArrowDown"):
        page.keyboard.press(key, delay=150)
    page.keyboard.press("Enter")
    page.wait_for_url("**show=left")

    page.goto("/api/tokens/")
    page.get_by_label("Which program will use it").fill("Card centre")
    sent = []
    page.on("request", lambda asked: asked.method == "POST" and sent.append(asked))
    page.get_by_role("button", name="Make the token").evaluate(CLICK_TWICE)
    expect(page.locator(".secret")).to_be_visible()
    assert (len(sent), aside(Token.objects.count)) == (1, 1)
