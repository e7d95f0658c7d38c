"""A student applies on a phone."""

import pytest
from playwright.sync_api import expect

from apps.questionnaires.definition import Form, Kind, Question, Section, Words
from apps.questionnaires.shipped import SHIPPED_FORM
from apps.questionnaires.versions import open_applications, save_form
from tests.browser.conftest import give_passwords
from tests.questionnaires.applicants import NATIONAL_ID, PHONE, picture

PHONE_SCREEN = {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True}
UNSENT = "sessionStorage.getItem(`unsent ${location.pathname}`)"


@pytest.fixture
def accepting(transactional_db, campus):
    scale = Question("worry", Kind.SCALE, Words("担心程度", "How much do you worry?"))
    save_form(campus.office, campus.round, Form((*SHIPPED_FORM.sections, Section("more", Words(), (scale,)))))
    open_applications(campus.office, campus.round)
    give_passwords()


@pytest.fixture
def phone(accepting, visit):
    page = visit("student", **PHONE_SCREEN)
    page.get_by_role("link", name="Start an application").click()
    page.get_by_label("I agree to my answers").check()
    page.get_by_label("Do not analyse my card").check()
    page.get_by_role("button", name="Go to the form").click()
    page.wait_for_url("**/fill/")
    return page


def box(page, key):
    return page.locator(f'[name="q.{key}"]')


def field(page, key):
    return page.locator(f'[data-field="q.{key}"]')


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= 375


def submit(page):
    page.get_by_role("button", name="Check and submit").click()
    page.get_by_label("I declare").check()
    assert fits(page)
    page.get_by_role("button", name="Submit the application").click()
    expect(page.get_by_text("Your application is being reviewed")).to_be_visible()


def test_an_application_is_filled_in_returned_and_corrected(phone, visit):
    box(phone, "national_id").fill(NATIONAL_ID[:-1] + "1")
    box(phone, "phone").fill(PHONE)
    phone.get_by_label("Rural").check()
    box(phone, "family_size").fill("4")
    phone.get_by_label("Two parents").check()
    for name in ("Mistake", "Parent"):
        phone.get_by_role("button", name="Add a person").click()
        phone.locator(".member").last.get_by_label("Name").fill(name)
    phone.get_by_label("Relation").last.select_option("mother")
    phone.get_by_role("button", name="Remove this person").first.click()
    expect(field(phone, "national_id")).to_contain_text("A digit is wrong")
    saved(phone)

    phone.reload()
    expect(box(phone, "phone")).to_have_value(PHONE)
    expect(phone.locator(".member").get_by_label("Name")).to_have_value("Parent")
    assert fits(phone)
    box(phone, "national_id").fill(NATIONAL_ID)
    box(phone, "yearly_income").fill("30000")
    expect(phone.locator("[data-per-head]")).to_have_text("7,500")
    box(phone, "earners").fill("9")
    box(phone, "monthly_allowance").fill("800")
    expect(field(phone, "earners")).to_contain_text("more people than")
    phone.get_by_label("On the subsistence allowance").check()
    field(phone, "worry").get_by_label("4").check()
    expect(box(phone, "debt")).to_be_hidden()
    field(phone, "in_debt").get_by_label("Yes").check()
    box(phone, "debt").fill("5000")
    photo = {"name": "allowance.png", "mimeType": "image/png", "buffer": picture((3000, 2000), "PNG")}
    phone.set_input_files("[type=file]", photo)
    phone.get_by_role("button", name="Check and submit").click()
    expect(field(phone, "address")).to_contain_text("This needs an answer")
    box(phone, "address").fill("12 Mill Lane")
    submit(phone)

    desk = visit("counsellor")
    desk.goto("/applications/?show=submitted")
    desk.get_by_role("link", name="S1").click()
    card = desk.locator("#application")
    expect(card).to_contain_text("do not seem to agree")
    expect(card).not_to_contain_text(NATIONAL_ID)
    desk.get_by_role("button", name="Show ID and phone numbers").click()
    expect(card).to_contain_text(NATIONAL_ID)
    attached = desk.request.get(desk.get_by_role("link", name="allowance.jpg").get_attribute("href"))
    assert attached.headers["content-type"] == "image/jpeg"
    desk.get_by_text("Return for correction").click()
    desk.get_by_label("What should the student correct?").fill("Nine earners in a family of four?")
    desk.get_by_role("button", name="Return to the student").click()
    expect(card).to_contain_text("Returned for correction")

    phone.reload()
    phone.get_by_role("link", name="Correct the application").click()
    phone.wait_for_url("**/fill/")
    expect(phone.get_by_text("Nine earners")).to_be_visible()
    box(phone, "earners").fill("1")
    submit(phone)

    desk.reload()
    for words in ("Submitted", "allowance.jpg", "Parent", "On the subsistence allowance", "worry? 4"):
        expect(card).to_contain_text(words)
    expect(card).not_to_contain_text("do not seem to agree")
    expect(card).not_to_contain_text("Mistake")


def test_typing_survives_a_lost_connection_a_reload_and_a_second_tab(phone):
    phone.on("dialog", lambda dialog: dialog.accept())
    phone.context.set_offline(True)
    box(phone, "origin").fill("Typed offline")
    expect(phone.locator("#saving")).to_contain_text("no connection")
    phone.context.set_offline(False)
    saved(phone)

    # Now pages load but no save gets through, so only the browser holds the address across the reload.
    phone.context.route("**/save/", lambda route: route.abort())
    box(phone, "address").fill("12 Mill Lane")
    expect(phone.locator("#saving")).to_contain_text("no connection")
    assert "Mill" not in phone.evaluate("JSON.stringify({...sessionStorage, ...localStorage})")
    assert b"Mill" not in bytes(phone.evaluate(f"JSON.parse({UNSENT})"))
    phone.reload()
    expect(box(phone, "address")).to_have_value("12 Mill Lane")
    phone.context.unroute("**/save/")
    saved(phone)

    other = phone.context.new_page()
    other.goto(phone.url)
    expect(box(other, "origin")).to_have_value("Typed offline")
    box(other, "postcode").fill("100000")
    saved(other)
    box(phone, "family_size").fill("3")
    expect(box(phone, "postcode")).to_have_value("100000")
    saved(phone)
    other.reload()
    for key, value in {"address": "12 Mill Lane", "postcode": "100000", "family_size": "3"}.items():
        expect(box(other, key)).to_have_value(value)
    phone.wait_for_function(f"() => {UNSENT} === null")
