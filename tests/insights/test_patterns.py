import pytest
from django.urls import reverse

from apps.campus.models import Enrolment
from apps.insights.models import Topic
from apps.insights.services import start
from apps.jobs import services as jobs
from apps.jobs.work import perform
from tests.tables.importing import run_import

PAGE = "/insights/"


@pytest.fixture
def graded(campus, crowd):
    rows = "".join(f"N{at},{70 if at % 2 else 90}\n" for at in range(160))
    run_import(campus.office, "grades", f"学号,平均分\n{rows}")


@pytest.mark.parametrize(
    ("topic", "advice"),
    [("patterns", "committee list"), ("segments", "import or decide"), ("forecast", "two terms in a row")],
)
def test_each_page_says_what_to_upload(campus, browse, topic, advice):
    assert advice in browse(campus.office).get(reverse(f"insights:{topic}")).text


def test_a_counsellor_gets_their_own_students_rules(campus, graded, calculate, browse, exported):
    calculate(campus.counsellor, Topic.PATTERNS)
    [rule] = exported(campus.counsellor, "patterns")
    assert (rule["conditions"], rule["covered"], rule["confidence"]) == ("Average mark: over 70", "40", "1")
    assert [band["share"] for band in exported(campus.counsellor, "patterns", table="bands")] == ["0", "1"]
    assert "Average mark: over 70" in browse(campus.counsellor).get(PAGE).text
    assert "No rule reaches" in browse(campus.counsellor).get(PAGE, {"lift": 3}).text
    assert "Enter a number" in browse(campus.counsellor).get(PAGE, {"lift": "nan", "level": "9"}).text
    assert "Not calculated yet" in browse(campus.outsider).get(PAGE).text


def test_ranks_stand_in_for_marks(campus, crowd, calculate, exported):
    rows = "".join(f"N{at},{at + 1 + 200 * (at % 2)}\n" for at in range(160))
    run_import(campus.office, "grades", f"学号,排名\n{rows}")
    calculate(campus.office, Topic.PATTERNS)
    assert exported(campus.office, "patterns")[0]["conditions"].startswith(
        "Place by grades, from the top: up to"
    )


def test_a_report_is_gone_once_the_scope_changes(campus, crowd, graded, calculate, browse):
    calculate(campus.counsellor, Topic.PATTERNS)
    Enrolment.objects.filter(pk=crowd[0].pk).update(school_class=None)
    client = browse(campus.counsellor)
    assert "Your students have changed" in client.get(PAGE).text
    assert client.get(reverse("insights:export", args=[campus.round.pk, "patterns"])).status_code == 302


def test_staff_watch_their_own_job_and_a_retry_keeps_their_scope(campus, graded, browse, exported):
    job = start(campus.counsellor, Topic.PATTERNS, campus.round)
    url = reverse("insights:progress", args=[campus.round.pk, "patterns"])
    assert "Waiting for a worker" in browse(campus.counsellor).get(url).text
    assert browse(campus.outsider).get(url).text == ""
    jobs.cancel(campus.office, job)
    jobs.retry(campus.office, job)
    perform(job.pk)
    assert browse(campus.counsellor).get(url)["HX-Refresh"] == "true"
    assert exported(campus.counsellor, "patterns")[0]["covered"] == "40"


def test_an_unassessed_year_group_is_left_out(campus, crowd, graded, calculate, browse):
    Enrolment.objects.filter(pk__in=[each.pk for each in crowd[1:60:2]]).update(entry_year=2024)
    calculate(campus.office, Topic.PATTERNS)
    assert "covers 133 of your students" in browse(campus.office).get(PAGE).text


def test_whoever_declined_is_in_no_card_figure(campus, crowd, calculate, exported):
    rows = "".join(
        f"N{at},2024-10-{day:02} 12:00,{12 if at % 2 else 5}.00,第一食堂,消费\n"
        for at in range(80)
        for day in range(1, 13)
    )
    run_import(campus.office, "cards", f"学号,交易时间,交易金额,商户名称,交易类型\n{rows}")
    crowd[0].student.declined_cards = True
    crowd[0].student.save()
    calculate(campus.office, Topic.PATTERNS)
    cheap, dear = exported(campus.office, "patterns", table="bands")
    assert (cheap["band"], cheap["students"], dear["students"]) == ("up to ¥5.00", "39", "40")
