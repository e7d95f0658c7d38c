import io
import json
import zipfile

import pytest
from django.urls import reverse
from openpyxl import load_workbook

from apps.accounts import audit
from apps.accounts.models import AuditEntry, User
from apps.outcomes.results import release
from apps.privacy.copies.archive import full_copy
from apps.privacy.inventory import PERSONAL
from apps.privacy.waiting import waiting_for
from tests.privacy.conftest import MARK


def opened(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows_in(workbook):
    return list(load_workbook(io.BytesIO(workbook)).active.values)[1:]


def test_a_student_gets_their_own_data_and_only_released_levels(campus, marked):
    files = opened(marked.client.post(reverse("privacy:download")).content)
    assert files.keys() == {"about-you.html", "card.xlsx", f"files/1-{MARK}.pdf"}
    days = [row[0][:10] for row in rows_in(files["card.xlsx"])]
    assert days == ["2024-09-02", "2024-09-04", "2024-09-05", "2024-09-09"]
    for page in (files["about-you.html"].decode(), marked.client.get(reverse("privacy:own")).text):
        for own in ("present", "second story", "course", "group", "appeal", "objection"):
            assert f"{MARK} {own}" in page
        assert "¥3,300" in page
        for hidden in ("Severe hardship", "staff note", "0.8765", "classmate", "Student S1"):
            assert hidden not in page
    release(campus.office, campus.round)
    assert "Severe hardship" in marked.client.get(reverse("privacy:own")).text


def test_the_full_copy_reaches_every_personal_table_and_keeps_promises(campus, marked, browse):
    everything = opened(full_copy(User.operator(), marked.student))
    records = json.loads(everything["records.json"])
    assert {label for label, rows in records.items() if rows} == set(PERSONAL)
    assert f"{MARK} survey" in str(records)

    url = reverse("privacy:full_copy", args=[marked.student.pk])
    by_staff = opened(browse(campus.office).post(url).content)
    assert "card.xlsx" not in by_staff
    text = b"".join(by_staff.values()).decode()
    assert "staff note" in text
    for hidden in (f"{MARK} survey", f"{MARK} draft", "opted out", "classmate", "Student S1"):
        assert hidden not in text
    assert AuditEntry.objects.filter(action="Made a full copy of a student's data").count() == 2
    assert marked.user.notifications.filter(message__contains="full copy").exists()


def test_the_office_is_asked_for_its_basis_until_students_can_read_it(campus, browse):
    assert [each.href for each in waiting_for(campus.office)] == [reverse("privacy:basis")]
    assert waiting_for(campus.counsellor) == []
    basis = {"ground": "duty", "statement": "Rule <7>", "contact": "Room 101"}
    browse(campus.office).post(reverse("privacy:basis"), basis)
    assert waiting_for(campus.office) == []
    assert "Rule &lt;7&gt;" in browse(campus.student).get(reverse("privacy:own")).text


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"student": "S1"}, ["Printed", "Did", "Viewed"]),
        ({"student": "student s3", "q": "outs"}, ["Other"]),
        ({"student": "S"}, []),
        ({"last": "2020-05-01"}, ["Viewed"]),
        ({"first": "2020-05-02", "last": "2020-05-03"}, []),
        ({"first": "yesterday"}, []),
    ],
)
def test_searching_and_exporting_the_audit_log(campus, browse, query, expected):
    audit.record(campus.counsellor, "Viewed", campus.own)
    AuditEntry.objects.filter(action="Viewed").update(at="2020-05-01T23:59+08:00")
    audit.record(campus.student, "Did")
    audit.record(campus.office, "Printed", campus.round, enrolments=[campus.own.pk])
    audit.record(campus.outsider, "Other", campus.other)
    client = browse(campus.office)
    page = client.get(reverse("privacy:audit_log"), query).context["page"]
    assert [entry.action for entry in page] == expected
    export = client.get(reverse("privacy:audit_export"), query).content
    assert [row[2] for row in rows_in(export)] == expected
