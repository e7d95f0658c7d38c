"""A counsellor decides a class of 40 from the keyboard, and the college confirms it in one step."""

import pytest
from playwright.sync_api import expect

from apps.accounts.models import User
from apps.campus.models import College, SchoolClass, Student
from apps.campus.rounds import create_round
from apps.questionnaires.models import Application
from apps.questionnaires.versions import open_applications
from apps.review.models import Decision
from tests.browser.conftest import aside, give_passwords


@pytest.fixture
def forty(transactional_db, office):
    science = College.objects.create(name="Science")
    physics = SchoolClass.objects.create(college=science, name="Physics 1")
    science.staff.add(User.objects.create(username="college", role="college"))
    physics.counsellors.add(User.objects.create(username="counsellor", role="counsellor"))
    give_passwords()
    for number in range(1, 41):
        Student.objects.create(number=f"S{number:02}", college=science, school_class=physics)
    round = create_round(office, "2024-2025", planned=True)
    open_applications(office, round)
    for each in round.enrolments.exclude(student__number="S40"):
        Application.objects.create(enrolment=each, version=round.form_versions.get(), status="submitted")


def test_a_class_of_forty_from_the_keyboard(forty, visit):
    counsellor = visit("counsellor")
    counsellor.goto("/review/table/")
    keys = counsellor.keyboard

    keys.press("e")
    expect(counsellor.locator(".evidence")).to_contain_text("has not been screened")
    keys.type("e" + "123" * 13 + "iA quiet word.\n")
    expect(counsellor.locator("#filled")).to_have_text("40")
    keys.type("cThe panel met on Friday.")
    keys.press("Control+Enter")
    expect(counsellor.get_by_text("Cases saved: 40.")).to_be_visible()
    assert "/review/table/" in counsellor.url
    counsellor.context.close()

    college = visit("college")
    college.goto("/review/table/")
    # Agree with the first, send back the second, and lower the third on the second ground.
    college.keyboard.type("abWhich papers?\n12No proof of the debt.\n")
    # The open application has a form of its own, which must not get in the way of saving.
    college.keyboard.press("e")
    expect(college.locator(".evidence")).to_contain_text("Return for correction")
    college.keyboard.press("Control+Enter")
    expect(college.get_by_text("Cases saved: 3.")).to_be_visible()
    college.get_by_role("link", name="Confirm agreed cases").click()
    college.get_by_role("button", name="Confirm these 36").click()
    expect(college.get_by_text("Nothing is waiting")).to_be_visible()
    assert aside(lambda: Decision.objects.exclude(ground="").get().ground) == "documents"
