import pytest
from django.contrib.auth.models import AnonymousUser

from apps.accounts.models import Role, User
from apps.campus.models import Enrolment
from apps.campus.rounds import close_round, create_round
from apps.campus.students import save_student


def seen_by(user, round):
    return sorted(round.enrolments.visible_to(user).values_list("student__number", flat=True))


@pytest.mark.parametrize(
    ("who", "numbers"),
    [
        ("office", ["S1", "S2", "S3"]),
        ("college_staff", ["S1", "S2"]),
        ("counsellor", ["S1"]),
        ("outsider", ["S3"]),
        ("student", ["S1"]),
    ],
)
def test_each_role_sees_its_own_students_while_active(campus, who, numbers):
    user = getattr(campus, who)
    assert seen_by(user, campus.round) == numbers
    user.is_active = False
    assert seen_by(user, campus.round) == []


@pytest.mark.parametrize("role", [Role.COLLEGE, Role.COUNSELLOR, Role.STUDENT, "unknown"])
def test_someone_given_nobody_sees_nobody(campus, role):
    Enrolment.objects.update(college=None, school_class=None)
    assert seen_by(User.objects.create(username="new", role=role), campus.round) == []


def test_a_visitor_sees_nobody(campus):
    assert seen_by(AnonymousUser(), campus.round) == []


def test_a_counsellor_given_a_whole_college_sees_each_student_once(campus):
    campus.science.staff.add(campus.counsellor)
    assert seen_by(campus.counsellor, campus.round) == ["S1", "S2"]


def test_a_move_changes_open_rounds_only(campus):
    close_round(campus.office, campus.round)
    later = create_round(campus.office, "2025-2026")
    student = campus.own.student
    student.college, student.school_class = campus.arts, campus.history
    save_student(campus.office, student)
    assert seen_by(campus.counsellor, campus.round) == ["S1"]
    assert seen_by(campus.counsellor, later) == []
    assert seen_by(campus.outsider, later) == ["S1", "S3"]
