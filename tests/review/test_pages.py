import html
import io
import re

import pytest
from django.urls import reverse
from python_calamine import CalamineWorkbook

from apps.accounts.models import AuditEntry
from apps.campus.models import Status, Student
from apps.campus.students import save_student, set_card_consent, update_open_rounds
from apps.review.counts import Counts
from apps.review.queue import Queue

BOARD = reverse("review:board")


def numbers(cases):
    return [case.enrolment.student.number for case in cases]


def case_url(enrolment, **query):
    return reverse("review:case", args=[enrolment.pk], query=query)


def sheet(response):
    return (
        CalamineWorkbook.from_filelike(io.BytesIO(response.content))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )


@pytest.mark.parametrize(
    ("who", "listed", "flagged"),
    [("office", ["S2"], ["S3", "S1"]), ("college_staff", ["S2"], ["S1"]), ("counsellor", [], ["S1"])],
)
def test_the_board_shows_each_users_own_students_side_by_side(screened, browse, who, listed, flagged):
    context = browse(getattr(screened, who)).get(BOARD).context
    assert (numbers(context["listed"]), numbers(context["flagged"])) == (listed, flagged)


def test_every_count_is_the_length_of_its_filter(screened, browse):
    save_student(screened.office, Student(number="S4"))
    counts = Counts(Queue(screened.office, screened.round))
    client = browse(screened.office)

    assert {view: count for view, count in counts.items() if count} == {
        "todo": 2, "flagged": 2, "overlooked": 2, "listed": 1, "agreed": 1, "unknown": 1, "all": 4,
    }  # fmt: skip
    assert {view: len(client.get(BOARD, {"show": view}).context["cases"]) for view in counts} == counts


def test_filters_narrow_but_never_widen(screened, browse):
    query = {"show": "all", "college": screened.arts.pk}
    assert numbers(browse(screened.office).get(BOARD, query).context["cases"]) == ["S3"]
    assert numbers(browse(screened.counsellor).get(BOARD, query).context["cases"]) == []
    assert numbers(browse(screened.counsellor).get(BOARD, {"q": "Student S"}).context["cases"]) == ["S1"]


@pytest.mark.parametrize("junk", ["x", "-1", "9" * 30, "\0", "%"])
def test_a_mangled_address_still_gives_a_page(screened, browse, junk):
    query = dict.fromkeys(["show", "college", "school_class", "page", "round", "q"], junk)
    client = browse(screened.office)
    assert (
        client.get(BOARD, query).status_code == client.get(case_url(screened.own), query).status_code == 200
    )


def test_a_leaver_leaves_the_queues_but_can_be_looked_up(screened, browse):
    Student.objects.filter(number="S1").update(status=Status.LEFT)
    update_open_rounds()
    client = browse(screened.counsellor)

    assert numbers(client.get(reverse("home")).context["cases"]) == []
    assert numbers(client.get(BOARD, {"q": "S1"}).context["cases"]) == ["S1"]


def test_a_case_gives_its_reasons_in_words_and_is_logged(screened, browse):
    page = browse(screened.counsellor).get(case_url(screened.own))

    assert "Lunch and dinner average ¥6.10, against ¥8.60 in the year group" in page.text
    assert page.context["chart"]["peerPrice"] == [8.5]
    entry = AuditEntry.objects.first()
    assert (entry.actor, entry.action, entry.subject_id) == (
        screened.counsellor,
        "Viewed a case",
        str(screened.own.pk),
    )


def test_saving_goes_on_to_the_next_in_the_queue_and_then_back(screened, browse):
    client = browse(screened.office)
    closing = {"choice": "invite", "reason": "Invited.", "version": 0, "rank": 0}

    following = client.post(case_url(screened.other, show="todo"), closing).url
    assert following == case_url(screened.own, show="todo", round=screened.round.pk)
    assert client.post(following, closing).url.startswith(BOARD + "?")


def test_withdrawing_card_consent_erases_results_at_once(screened, browse):
    set_card_consent(screened.student, declined=True)
    client = browse(screened.counsellor)

    page = client.get(case_url(screened.own)).text
    assert "too little evidence" in page
    assert "6.1" not in page
    assert numbers(client.get(reverse("home")).context["cases"]) == []
    assert sheet(client.get(reverse("review:export")))[1][2:7] == [""] * 5


def test_the_export_holds_what_the_page_shows_as_text_and_is_logged(screened, browse):
    Student.objects.filter(number="S1").update(name="=1+1", number="007")

    headings, *rows = sheet(
        browse(screened.college_staff).get(reverse("review:export"), {"show": "overlooked"})
    )

    assert headings[:3] == ["Student number", "Committee's level", "Need"]
    assert [row[:6] for row in rows] == [["007", "Not recognised", 0.7, 2, "Hardship", "Overlooked"]]
    assert "=1+1" in rows[0]
    assert (AuditEntry.objects.first().action, AuditEntry.objects.first().detail) == (
        "Exported results",
        {"rows": 1},
    )


def test_a_case_leads_back_to_the_page_that_opened_it(screened, browse):
    client = browse(screened.counsellor)

    def way_back(page):
        link = re.search(r'<td class="who">\s*<a href="([^"]+)"', client.get(page).text)[1]
        return client.get(html.unescape(link)).context["place"].back

    assert way_back("/") == "/"
    assert way_back(f"{BOARD}?show=all").startswith(f"{BOARD}?show=all")
