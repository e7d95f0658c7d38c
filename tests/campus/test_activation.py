from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.activation import activate, issue_codes
from apps.campus.models import ActivationCode, Student
from apps.campus.rounds import create_round

PASSWORD = "correct-horse-battery"


def code_for(actor, number):
    (slip,) = issue_codes(actor, Student.objects.filter(number=number))
    return slip.code


def submit(client, code, password=PASSWORD):
    fields = {"number": "S3", "code": code, "password1": password, "password2": password}
    return client.post(reverse("activate"), fields)


def test_a_slip_makes_the_account_once(campus, browse, client):
    group = {"college": campus.arts.pk, "school_class": campus.history.pk}
    printed = browse(campus.outsider).post(reverse("campus:class_slips"), group)
    ((slip, _qr_code),) = printed.context["slips"]
    assert slip.code not in ActivationCode.objects.get().digest

    assert submit(client, slip.code.upper().replace("-", " ")).url == "/"
    account = User.objects.get(username="S3", role=Role.STUDENT)
    assert account.check_password(PASSWORD)
    assert list(campus.round.enrolments.visible_to(account)) == [campus.other]
    assert "wrong, used or out of date" in submit(client, slip.code, "another-long-password").text
    assert browse(campus.outsider).post(reverse("campus:class_slips"), group).context["slips"] == []


def test_a_weak_password_does_not_use_the_code_up(campus, client):
    code = code_for(campus.office, "S3")
    assert submit(client, code, "12345").context["form"].errors
    assert submit(client, code).url == "/"


def test_replaced_expired_and_other_students_codes_fail(campus):
    replaced, others = code_for(campus.office, "S3"), code_for(campus.office, "S2")
    expired = code_for(campus.office, "S3")
    for code in (replaced, others):
        with pytest.raises(Refusal):
            activate("S3", code, PASSWORD)
    ActivationCode.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    with pytest.raises(Refusal):
        activate("S3", expired, PASSWORD)


def test_a_reset_signs_the_student_out_elsewhere(campus, browse):
    elsewhere = browse(campus.student)
    code = code_for(campus.counsellor, "S1")
    assert elsewhere.get("/").status_code == 200
    assert activate("S1", code, PASSWORD) == campus.student
    assert elsewhere.get("/").status_code == 302


def test_only_this_years_staff_issue_codes(campus):
    assert issue_codes(campus.outsider, Student.objects.filter(number="S1")) == []
    with pytest.raises(PermissionDenied):
        code_for(campus.student, "S1")
    Student.objects.filter(number="S1").update(college=campus.arts, school_class=campus.history)
    create_round(campus.office, "2025-2026")
    assert issue_codes(campus.counsellor, Student.objects.all()) == []


def test_a_student_never_takes_over_a_staff_account(campus):
    User.objects.create(username="S3", role=Role.COUNSELLOR, password="kept")
    with pytest.raises(Refusal):
        activate("S3", code_for(campus.office, "S3"), PASSWORD)
    assert User.objects.get(username="S3").password == "kept"


@pytest.mark.parametrize(
    ("address", "is_warned"), [("http://127.0.0.1:8000", True), ("https://aid.test", False)]
)
def test_slips_that_no_phone_can_follow_say_so(campus, browse, settings, address, is_warned):
    settings.PUBLIC_URL = address
    page = browse(campus.office).post(reverse("campus:student_slip", args=[campus.other.student_id]))
    assert ("phones cannot open" in page.text) == is_warned
