import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment
from apps.insights.marks import terms_by_student
from apps.insights.models import Outlook, Report, StudyMeasures, Topic
from apps.insights.waiting import waiting_for
from apps.tables.services import undo
from tests.tables.importing import reasons, run_import

TERMS = ("2023-2024-2", "2024-2025-1")


def struggles(at, term):
    """Whether this student's habits in this term foretell a fall in the next."""
    return at % 5 == TERMS.index(term)


@pytest.fixture
def graded(campus, crowd):
    rows = "".join(
        f"N{at},{term},{72 + at % 13 - 10 * (term == TERMS[1] and struggles(at, TERMS[0]))}\n"
        for at in range(160)
        for term in TERMS
    )
    # A few early results do not make a term.
    run_import(campus.office, "grades", f"学号,学期,平均分\n{rows}N1,2024-2025-2,50\n")


def test_measures_name_who_will_slip_and_why(campus, graded, calculate, browse, exported):
    rows = "".join(
        f"N{at},{term},{3 if struggles(at, term) else 30}\n" for at in range(160) for term in TERMS
    )
    upload = run_import(campus.office, "study-measures", f"学号,学期,Attendance\n{rows}")
    calculate(campus.outsider, Topic.FORECAST)

    listed = {row["student_id"]: row for row in exported(campus.counsellor, "forecast")}
    assert set(listed) == {f"N{at}" for at in range(6, 80, 10)}
    assert "Attendance: 3 (typically 30)" in listed["N6"]["reasons"]
    assert float(listed["N6"]["low"]) < float(listed["N6"]["forecast"]) < float(listed["N6"]["last"]) - 5
    assert [each.count for each in waiting_for(campus.counsellor, campus.round)] == [8]

    queries = []
    for user, students in ((campus.counsellor, 80), (campus.office, 160)):
        client = browse(user)
        with CaptureQueriesContext(connection) as made:
            page = client.get(reverse("insights:forecast"))
        queries.append(len(made))
        error = page.context["found"].errors[0]
        assert (error["students"], error["naive"]) == (students, 2)
    assert queries[0] == queries[1]

    campus.physics.counsellors.clear()
    assert "Name 6." not in browse(campus.counsellor).get(reverse("insights:forecast")).text
    undo(campus.office, upload)
    assert Outlook.objects.count() == Report.objects.count() == 0


def test_declining_takes_the_cards_out_of_a_forecast(campus, crowd, graded, calculate):
    rows = "".join(
        f"N{at},{month}-{day:02} {'12' if struggles(at, term) else '07'}:30,5.50,第一食堂,消费\n"
        for at in range(160)
        for term, month in zip(TERMS, ("2024-04", "2024-10"), strict=True)
        for day in range(1, 12)
    )
    run_import(campus.office, "cards", f"学号,交易时间,交易金额,商户名称,交易类型\n{rows}")
    calculate(campus.office, Topic.FORECAST)
    before = Outlook.objects.get(enrolment=crowd[6])
    assert before.slipping
    assert before.reasons[0]["feature"] in ("breakfast_visits", "first_meal_hour")
    crowd[6].student.declined_cards = True
    crowd[6].student.save()
    after = Outlook.objects.get(enrolment=crowd[6])
    assert (after.slipping, after.reasons, after.miss, after.without_cards) == (False, [], None, None)
    assert after.forecast > before.forecast + 5


def test_one_term_is_too_few(campus, calculate, browse):
    run_import(campus.office, "grades", "学号,学期,平均分\nS1,2024-2025-1,80\n")
    calculate(campus.office, Topic.FORECAST)
    assert "for 60 students or more" in browse(campus.office).get(reverse("insights:forecast")).text


def test_a_terms_average_is_weighted_and_knows_no_resit_or_later_year(campus):
    text = """学号,学期,课程,学分,成绩,考试性质
S1,2024-2025-1,A,3,50,正常考试
S1,2024-2025-1,A,3,75,补考
S1,2024-2025-1,B,1,90,正常考试
S1,2025-2026-1,C,1,90,正常考试
"""
    run_import(campus.office, "grades", text)
    assert dict(terms_by_student(Enrolment.objects.all(), campus.round)) == {
        "S1": {"2024-2025-1": (60, 1, None, None)}
    }


def test_the_import_takes_numbers_and_leaves_out_the_rest(campus):
    text = """序号,学号,姓名,学期,出勤率,作业,性别,备注
1,S1,甲,2024秋,95%,12,1,好
2,S1,甲,2024秋,90%,12,1,
3,S2,乙,2024秋,,多,2,
4,S9,丙,2024秋,80%,3,2,
5,S3,丁,,80%,3,2,
"""
    upload = run_import(campus.office, "study-measures", text.encode("gbk"))
    assert StudyMeasures.objects.get().terms == {"2024-2025-1": {"出勤率": 0.95, "作业": 12}}
    assert sorted(reasons(upload)) == [3, 4, 5, 6]


def test_a_file_without_numbers_is_refused(campus):
    with pytest.raises(Refusal, match="no column of numbers"):
        run_import(campus.office, "study-measures", "学号,学期,备注\nS1,2024秋,好\n")
