from io import BytesIO

import pytest
from django.db import connection
from django.forms import Select
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from openpyxl import load_workbook
from pytest_django.asserts import assertHTMLEqual

from apps.accounts.models import AuditEntry
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Student
from apps.outcomes.paperwork import reporting
from apps.outcomes.paperwork.forms import LongMenu
from apps.review.stages import default_stages, save_stages
from tests.outcomes.steps import apply, decide, workbook
from tests.questionnaires.applicants import NATIONAL_ID
from tests.runs import give_level

HEADINGS = [
    "序号", "*姓名", "身份证号码", "困难等级", "人均年收入（元）", "班级认定意见（5字以内）", "是否低保",
    "家庭成员1姓名", "备注",
]  # fmt: skip


@pytest.fixture
def decided(campus):
    save_stages(campus.office, campus.round, default_stages(campus.round))
    members = [{"name": "#N/A", "relation": "father"}]
    apply(campus, campus.own, special_groups=["subsistence"], members=members)
    decide(campus.counsellor, campus.own, 3, "父亲患病，无法劳动")
    decide(campus.college_staff, campus.own, 3, "College agrees")
    decide(campus.office, campus.own, 3, "Centre agrees")
    give_level(campus.other, 1)
    return campus


def add(campus, draw=None, **options):
    return reporting.add_template(campus.office, campus.round, "省表", workbook(HEADINGS, draw), **options)


def filled(campus, template, actor=None):
    return load_workbook(BytesIO(reporting.export(actor or campus.office, template, campus.round)))


def test_a_template_is_filled_and_keeps_its_look(decided):
    Student.objects.filter(number="S1").update(name="=1+1\x0b")
    sheet = filled(decided, add(decided)).active
    assert [cell.value for cell in sheet[2]] == HEADINGS
    assert [cell.value for cell in sheet[3]] == [1, "Student S3", None, "一般困难", *[None] * 5]
    assert [cell.value for cell in sheet[4]] == [
        2, "=1+1", NATIONAL_ID, "特别困难", 7500, "父亲患病，", "是", "#N/A", None,
    ]  # fmt: skip
    assert {(sheet[at].data_type, sheet[at].number_format) for at in ("B4", "C4", "H4")} == {("s", "@")}
    assert sheet["A1"].font.b
    assert "A1:I1" in sheet.merged_cells
    assert sheet["I4"].border.left.style == "thin"
    assert sheet.column_dimensions["A"].width > 29
    assert AuditEntry.objects.first().detail == {"round": decided.round.pk, "rows": 2}


def test_the_office_is_told_what_is_missing_or_cut(decided):
    template = add(decided)
    template.columns.filter(position=3).update(longest=10)
    template.columns.filter(position=9).update(source="answer.gone")
    report = reporting.report(decided.office, template, decided.round)
    assert report.rows[1][3] == NATIONAL_ID
    assert list(report.findings.values()) == [[decided.other], [decided.own], [decided.own], []]


def test_mapping_translates_values_and_catches_a_mistyped_one(decided, browse):
    template, client = add(decided), browse(decided.office)
    url = reverse("outcomes:template", args=[template.pk])
    given = {"1-source": "level", "1-translations": "特困=C", "9-translations": "=无"}
    assert "not one of this column" in client.post(url, given).text
    assert client.post(url, given | {"1-translations": "特别困难＝03"}).status_code == 302
    assert [cell.value for cell in filled(decided, template).active[4]] == ["03", *[None] * 7, "无"]


def test_the_long_menu_is_drawn_as_django_would_draw_it():
    choices = [("", "–"), ("<Group>", [("a", "<b>"), ('"', "R&D")])]
    ours, usual = (each({"title": "<"}, choices).render("n", '"', {"id": "i"}) for each in (LongMenu, Select))
    assertHTMLEqual(ours, usual)


def test_a_counsellor_gets_only_their_own_students(decided):
    def draw(book, sheet):
        book.add_worksheet("去年").write(0, 0, "Someone else")
        book.add_worksheet("代码").write(0, 0, "是")
        sheet.data_validation("G3:G99", {"validate": "list", "source": "=代码!$A$1:$A$2"})

    template = add(decided, draw)
    book = filled(decided, template, decided.counsellor)
    assert book.sheetnames == ["名单", "代码"]
    assert [cell.value for cell in book.active["B"][2:]] == ["Student S1"]
    assert filled(decided, template).sheetnames == ["名单", "去年", "代码"]


def test_a_footer_moves_below_the_students(decided):
    template = add(decided, lambda book, sheet: sheet.merge_range("A4:D4", "负责人签字：", None))
    sheet = filled(decided, template).active
    assert [cell.value for cell in sheet["A"][2:]] == [1, 2, "负责人签字："]
    assert sheet["C4"].value == NATIONAL_ID
    assert "A5:D5" in sheet.merged_cells


def test_nothing_of_an_old_row_stays(decided):
    template = add(decided, lambda book, sheet: sheet.write_row("A9", ["无", "-", "N/A", 0, "=1+1"]))
    assert not any(cell.value is not None for cell in filled(decided, template).active[9])


def test_a_row_of_instructions_can_stay(decided):
    assert [cell.value for cell in filled(decided, add(decided, first_row=4)).active["A"][2:]] == [
        "示例",
        1,
        2,
    ]


def test_headings_on_two_rows_are_joined(campus):
    def draw(book, sheet):
        sheet.merge_range("A2:A3", "学号", None)
        sheet.merge_range("B2:C2", "家庭成员1", None)
        sheet.write_row("B3", ["姓名", "年龄"])

    template = reporting.add_template(campus.office, campus.round, "表", workbook(["", "", ""], draw))
    assert [each.source for each in template.columns.all()] == ["number", "member.1.name", "member.1.age"]
    assert template.first_row == 4


@pytest.mark.parametrize(
    ("content", "why"),
    [(b"a,b\n", "not an .xlsx"), (workbook(HEADINGS)[:900], "not an .xlsx"), (b"x" * 2**22, "too large")],
    ids=["text", "cut short", "large"],
)
def test_what_is_no_template_is_refused(campus, content, why):
    with pytest.raises(Refusal, match=why):
        reporting.add_template(campus.office, campus.round, "Bad", content)


def print_url(campus, page, group=None):
    group = group or {"college": campus.science.pk, "school_class": campus.physics.pk}
    return reverse(f"outcomes:{page}", args=[campus.round.pk], query=group)


def test_a_class_prints_with_each_stage_for_its_own_staff(decided, browse):
    page = browse(decided.counsellor).get(print_url(decided, "forms")).text
    assert all(
        each in page for each in (NATIONAL_ID, "父亲患病，无法劳动", "College agrees", "Centre agrees")
    )
    own = browse(decided.student).get(reverse("questionnaires:print", args=[decided.own.pk])).text
    assert NATIONAL_ID in own
    assert "College agrees" not in own
    for name in ("forms", "summary"):
        assert browse(decided.outsider).get(print_url(decided, name)).status_code == 404
        assert browse(decided.office).get(print_url(decided, name, {"college": 10**30})).status_code == 404


def test_the_sheet_that_classmates_sign_names_only_applicants(decided, browse):
    Enrolment.objects.filter(pk=decided.classless.pk).update(school_class=decided.physics)
    give_level(decided.classless, 2)
    client = browse(decided.college_staff)
    page = client.get(print_url(decided, "summary")).text
    assert "Student S1" in page
    assert "Student S2" not in page
    assert "Student S2" in client.get(print_url(decided, "summary", {"college": decided.science.pk})).text


def test_queries_do_not_grow_with_the_class(decided, browse):
    client, template = browse(decided.office), add(decided)
    urls = [print_url(decided, "forms"), print_url(decided, "summary")]
    urls.append(reverse("outcomes:export", args=[template.pk, decided.round.pk]))

    def count():
        with CaptureQueriesContext(connection) as queries:
            assert all(client.get(url).status_code == 200 for url in urls)
        return len(queries)

    before = count()
    Enrolment.objects.update(college=decided.science, school_class=decided.physics)
    for enrolment in (decided.classless, decided.other):
        apply(decided, enrolment)
        decide(decided.counsellor, enrolment, 1)
    assert count() == before
