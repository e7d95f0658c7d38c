import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from apps.accounts.models import AuditEntry, Role, User
from apps.campus import rounds, staff, students, units
from apps.campus.models import College, SchoolClass


@pytest.fixture
def admin(campus, browse):
    return browse(campus.office)


def edit(admin, person, **changes):
    fields = {"username": person.username, "role": person.role, "is_active": True}
    return admin.post(reverse("campus:person", args=[person.pk]), fields | changes, follow=True)


def test_a_new_counsellor_can_be_given_a_college_and_classes(campus, admin):
    fields = {"username": "new", "role": Role.COUNSELLOR, "colleges": [campus.science.pk]}
    admin.post(reverse("campus:new_person"), fields)
    person = User.objects.get(username="new", is_active=True)
    assert not person.has_usable_password()
    assert campus.round.enrolments.visible_to(person).count() == 2

    found = admin.get(reverse("campus:person", args=[person.pk]), {"q": "arts"}).context["offered"]
    assert list(found) == [campus.history]
    classes = reverse("campus:person_classes", args=[person.pk])
    admin.post(classes, {"give": [campus.history.pk]})
    assert campus.round.enrolments.visible_to(person).count() == 3
    admin.post(classes, {"take": campus.history.pk})
    assert campus.round.enrolments.visible_to(person).count() == 2
    assert [entry.detail for entry in AuditEntry.objects.all()[:3]] == [
        {"classes": [campus.history.pk]},
        {"classes": [campus.history.pk]},
        {"colleges": [campus.science.pk]},
    ]


def test_a_change_of_role_drops_what_the_old_role_held(campus, admin):
    edit(admin, campus.counsellor, role=Role.OFFICE, colleges=[campus.arts.pk])
    assert User.objects.get(username="counsellor").is_office
    assert not campus.counsellor.classes.exists()
    assert not campus.counsellor.colleges.exists()


def test_staff_pages_leave_student_accounts_alone(campus, admin):
    assert edit(admin, campus.student, role=Role.OFFICE).status_code == 404
    assert "valid choice" in edit(admin, campus.counsellor, role=Role.STUDENT).text
    assert campus.student not in admin.get(reverse("campus:people")).context["page"]


def test_a_taken_username_is_refused(campus, admin):
    assert "already has this username" in edit(admin, campus.counsellor, username="outsider").text


def test_an_issued_password_is_shown_once_and_stored_nowhere(campus, admin):
    url = reverse("campus:person_password", args=[campus.counsellor.pk])
    response = admin.post(url)
    password = response.context["password"]
    assert password in response.text
    assert password not in admin.get(url).text
    assert password not in str([dict(admin.session), *AuditEntry.objects.values()])
    campus.counsellor.refresh_from_db()
    assert campus.counsellor.check_password(password)
    assert campus.counsellor.password_is_temporary


def test_deactivating_a_counsellor_shows_their_class_as_having_none(campus, admin):
    assert not units.classes_without_counsellor().exists()
    edit(admin, campus.counsellor, is_active=False)
    response = admin.get(reverse("campus:units"), {"show": "uncovered"})
    assert response.context["classes"] == [(campus.physics, 1)]
    assert "1 class has no counsellor" in response.text
    assert "1 student has no class or counsellor" in response.text

    campus.science.staff.add(campus.outsider)
    assert not units.classes_without_counsellor().exists()
    assert not units.classless_without_counsellor().exists()


def test_colleges_and_classes_are_added_and_changed(campus, admin):
    admin.post(reverse("campus:new_college"), {"name": "Law"})
    law = College.objects.get(name="Law")
    fields = {"name": "Law 1", "college": law.pk, "counsellors": [campus.counsellor.pk]}
    admin.post(reverse("campus:new_class"), fields)
    added = campus.counsellor.classes.get(college=law)
    assert "already a class" in admin.post(reverse("campus:new_class"), fields).text

    changes = {"name": "Law 2", "college": campus.arts.pk, "counsellors": [campus.outsider.pk]}
    admin.post(reverse("campus:class", args=[added.pk]), changes)
    assert list(SchoolClass.objects.get(name="Law 2", college=law).counsellors.all()) == [campus.outsider]


def test_two_classes_without_a_college_cannot_share_a_name(admin):
    assert admin.post(reverse("campus:new_class"), {"name": "1"}).status_code == 302
    assert "already a class" in admin.post(reverse("campus:new_class"), {"name": "1"}).text


@pytest.mark.parametrize(
    "service",
    [
        lambda actor, c: staff.save_staff(actor, c.counsellor, [c.arts]),
        lambda actor, c: staff.give_classes(actor, c.counsellor, [c.history]),
        lambda actor, c: staff.take_classes(actor, c.outsider, [c.history]),
        lambda actor, c: units.save_college(actor, c.science),
        lambda actor, c: units.save_class(actor, c.physics, []),
        lambda actor, c: students.save_student(actor, c.own.student),
        lambda actor, c: students.account_for(actor, c.other.student),
        lambda actor, c: rounds.create_round(actor, "2025-2026"),
        lambda actor, c: rounds.change_round(actor, c.round, ["Low", "High"]),
        lambda actor, c: rounds.close_round(actor, c.round),
        lambda actor, c: rounds.reopen_round(actor, c.round),
    ],
)
def test_services_are_for_the_office(campus, service):
    for actor in (campus.college_staff, campus.counsellor, campus.student):
        with pytest.raises(PermissionDenied):
            service(actor, campus)
