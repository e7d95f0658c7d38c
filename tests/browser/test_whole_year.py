"""One round, from its opening to the payment file, through every role."""

import csv

import pytest
from playwright.sync_api import expect

from apps.accounts.models import User
from apps.campus.models import College, Round, SchoolClass, Student
from apps.questionnaires.definition import Form, Kind, Question, Section, Words
from apps.questionnaires.versions import save_form
from tests.browser.conftest import PASSWORD, aside, give_passwords


@pytest.fixture
def roster(transactional_db, office):
    User.objects.create(username="deputy", role="office")
    science = College.objects.create(name="Science")
    physics = SchoolClass.objects.create(college=science, name="Physics 1")
    science.staff.add(User.objects.create(username="college", role="college"))
    physics.counsellors.add(User.objects.create(username="counsellor", role="counsellor"))
    give_passwords()
    for number in ("S1", "S2"):
        Student.objects.create(number=number, name=f"Student {number}", college=science, school_class=physics)


def shorten_the_form():
    income = Question("income", Kind.NUMBER, Words(en="Family income"), required=True)
    save_form(User.operator(), Round.objects.get(), Form((Section("family", Words(en="Family"), (income,)),)))


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def decide(page, keys):
    """From the home page, answer the cases that are waiting."""
    page.goto("/")
    follow(page, "Cases to decide")
    page.keyboard.type(keys)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Cases saved")).to_be_visible()


def test_the_whole_year(roster, visit):
    office, college, counsellor = (visit(name) for name in ("office", "college", "counsellor"))
    student = visit(viewport={"width": 375, "height": 700})
    for page in (office, counsellor):
        page.on("dialog", lambda dialog: dialog.accept())

    follow(office, "Make a round")
    office.fill("[name=name]", "2025-2026")
    with office.expect_navigation():
        office.press("[name=name]", "Enter")
    aside(shorten_the_form)
    office.goto("/")
    follow(office, "Set up applications")
    press(office, "Open applications")

    follow(counsellor, "Student accounts")
    press(counsellor, "Make slips")
    student.goto(f"/activate/#number=S1&code={counsellor.locator('.slip-code').first.inner_text()}")
    student.fill("[name=password1]", PASSWORD)
    student.fill("[name=password2]", PASSWORD)
    press(student, "Save and sign in")
    follow(student, "Start an application")
    student.get_by_label("I agree to my answers").check()
    student.get_by_label("Do not analyse my card").check()
    press(student, "Go to the form")
    student.get_by_label("Family income").fill("18000")
    press(student, "Check and submit")
    student.get_by_label("I declare").check()
    press(student, "Submit the application")

    decide(counsellor, "1")
    decide(college, "bWhen did the panel meet?\n")
    counsellor.goto("/review/table/")
    expect(counsellor.get_by_text("When did the panel meet?")).to_be_visible()
    decide(counsellor, "1cThe panel met on Friday.")
    decide(college, "a")
    decide(office, "a")
    student.reload()
    expect(student.get_by_text("Your application is being reviewed")).to_be_visible()

    follow(office, "Results and notice")
    press(office, "Post the notice")
    student.reload()
    expect(student.locator("main")).to_contain_text("Some hardship")
    follow(student, "Read the notice")
    expect(student.locator("main")).to_contain_text("Student S1")
    expect(student.locator("main")).not_to_contain_text("Student S2")
    student.goto("/")
    follow(student, "Make an appeal")
    student.locator("textarea").fill("The hospital bills were not counted.")
    press(student, "Send")

    office.goto("/")
    expect(office.locator("#waiting")).to_contain_text("someone else must answer")
    deputy = visit("deputy")
    follow(deputy, "Appeals and objections to answer")
    follow(deputy, "Student S1")
    deputy.check("[name=verdict][value=changed]")
    deputy.get_by_label("New level").select_option(label="Severe hardship")
    deputy.get_by_label("Reply").fill("They are counted now.")
    press(deputy, "Send the reply")

    follow(office, "Go to awards")
    follow(office, "New programme")
    for name, value in {"name": "National grant", "places": "1", "tier0": "First", "fen0": "4500"}.items():
        office.fill(f"[name={name}]", value)
    office.select_option("[name=level0]", label="Severe hardship")
    press(office, "Save")
    press(office, "Approve the 1 inside the line")
    press(office, "Make a file")
    with office.expect_download() as download:
        office.get_by_role("link", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [(row["student_id"], row["amount_fen"]) for row in csv.DictReader(file)] == [("S1", "450000")]

    student.goto("/")
    for words in ("Severe hardship", "National grant", "4,500"):
        expect(student.locator("main")).to_contain_text(words)
