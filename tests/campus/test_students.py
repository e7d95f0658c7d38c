import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.accounts import audit
from apps.accounts.models import Role, User
from apps.campus.models import College, SchoolClass, Status, Student
from apps.campus.rounds import create_round
from apps.campus.students import save_student, set_card_consent


@pytest.fixture
def admin(campus, browse):
    return browse(campus.office)


def test_an_added_student_joins_open_rounds(campus, admin):
    admin.post(reverse("campus:new_student"), {"number": " ００７ ", "status": Status.ENROLLED})
    assert campus.round.enrolments.filter(student__number="007").exists()
    again = admin.post(reverse("campus:new_student"), {"number": "007", "status": Status.ENROLLED})
    assert "already a student with this number" in again.text
    ruined = admin.post(reverse("campus:new_student"), {"number": "2.02101E+11", "status": Status.ENROLLED})
    assert "has shortened this number" in ruined.text


def test_a_leaver_keeps_their_number_and_enrolment(campus, admin):
    admin.post(campus.own.student.get_absolute_url(), {"number": "X", "name": "New", "status": Status.LEFT})
    assert campus.round.enrolments.get(student__number="S1").has_left
    assert campus.round.enrolments.current().count() == 2
    assert User.objects.get(pk=campus.student.pk).name == "New"


def test_a_class_must_belong_to_the_chosen_college(campus, admin):
    url = campus.own.student.get_absolute_url()
    offered = admin.get(url, {"college": campus.arts.pk}).context["form"].fields["school_class"].queryset
    assert list(offered) == [campus.history]
    fields = {"college": campus.arts.pk, "school_class": campus.physics.pk, "status": Status.ENROLLED}
    assert "Choose a class of this college" in admin.post(url, fields).text
    admin.post(url, {**fields, "school_class": campus.history.pk})
    assert campus.history.enrolment_set.count() == 2


def test_editing_a_student_never_undoes_their_choice_about_cards(campus):
    stale = campus.own.student
    assert not stale.declined_cards
    set_card_consent(campus.student, declined=True)
    save_student(campus.office, stale)
    assert Student.objects.get(number="S1").declined_cards


def test_the_roster_is_searched_and_filtered(campus, admin):
    def numbers(**query):
        return [student.number for student in admin.get(reverse("campus:students"), query).context["page"]]

    assert numbers(q=" student s2 ") == numbers(show="classless") == ["S2"]
    assert numbers(college=campus.science.pk) == ["S1", "S2"]
    assert numbers(**{"class": campus.history.pk}) == ["S3"]
    assert numbers(q="%") == numbers(show="left") == numbers(college=10**30) == []
    assert numbers(college="x", page="-1") == ["S1", "S2", "S3"]


def test_lists_escape_names_and_make_no_query_per_row(campus, admin):
    audit.record(campus.office, "Viewed a case", campus.own)
    pages = ["campus:students", "campus:people", "campus:units", "campus:rounds", "privacy:audit_log"]

    def queries(page):
        with CaptureQueriesContext(connection) as made:
            assert "<b>" not in admin.get(reverse(page)).text
        return len(made)

    few = [queries(page) for page in pages]
    for name in ("<b>1", "<b>2", "<b>3"):
        college = College.objects.create(name=name)
        school_class = SchoolClass.objects.create(name=name, college=college)
        counsellor = User.objects.create(username=name, role=Role.COUNSELLOR)
        counsellor.classes.add(school_class)
        counsellor.colleges.add(college)
        student = Student.objects.create(number=name, college=college, school_class=school_class)
        round = create_round(campus.office, name)
        round.levels.update(name=name)
        audit.record(counsellor, "Viewed a case", round.enrolments.get(student=student))
    assert [queries(page) for page in pages] == few
