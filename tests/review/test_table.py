import pytest
from django.template import Context, Template
from django.urls import reverse

from apps.campus.rounds import close_round
from apps.review.models import Decision, Outcome
from apps.review.queue import Queue
from apps.review.stages import default_stages, save_stages
from apps.review.telling import INVITED
from tests.review.acting import act, apply, give, holding
from tests.review.test_pages import case_url, numbers, sheet
from tests.runs import give_level, publish

TABLE, CONFIRM, BOARD = (reverse(f"review:{name}") for name in ("table", "confirm", "board"))


def row(enrolment, choice, **fields):
    fields = {"choice": choice, "version": 0, "rank": 0, "stage": 1, **fields}
    return {f"{enrolment.pk}-{name}": value for name, value in fields.items()}


def test_rows_are_saved_together_with_the_panels_comment(staged, browse):
    rows = row(staged.own, "2") | row(staged.other, "1", reason="Its own.") | row(staged.classless, "")

    assert browse(staged.office).post(TABLE, rows | {"comment": "Met on Friday."}).status_code == 302

    assert set(Decision.objects.values_list("enrolment", "level__rank", "reason")) == {
        (staged.own.pk, 2, "Met on Friday."),
        (staged.other.pk, 1, "Its own."),
    }


def test_a_colleagues_row_is_never_overwritten_and_the_rest_are_saved(staged, browse):
    give(staged.counsellor, staged.own, 3, "The colleague's words.")
    rows = row(staged.own, "1", reason="My own words") | row(staged.other, "2", reason="Fine.")

    page = browse(staged.office).post(TABLE, rows).text

    assert all(text in page for text in ("changed while", "My own words", "The colleague", "Cases saved: 1."))
    assert [each.rank for each in staged.own.decisions.all()] == [3]


@pytest.mark.parametrize("fields", [{"choice": "9"}, {"choice": ""}, {"version": "x"}, {"ground": "cards"}])
def test_a_bad_row_keeps_what_was_typed(staged, browse, fields):
    page = browse(staged.counsellor).post(
        TABLE, row(staged.own, **{"choice": "1", "reason": "Mine", **fields})
    )
    assert 'value="Mine"' in page.text
    assert not Decision.objects.exists()


def test_anothers_student_is_neither_saved_nor_shown(staged, browse):
    page = browse(staged.counsellor).post(TABLE, row(staged.other, "1", reason="Mine")).text
    assert "Student S3" not in page
    assert not Decision.objects.exists()


def test_a_closed_round_saves_no_row(staged, browse):
    close_round(staged.office, staged.round)
    assert "is closed" in browse(staged.counsellor).post(TABLE, row(staged.own, "1", reason="Mine")).text
    assert not Decision.objects.exists()


def test_only_cases_on_which_everyone_agrees_are_confirmed(staged, browse):
    # The run suggests 2, 1 and 3.
    for enrolment, ranks in [(staged.own, (2, 2)), (staged.classless, (2, 2)), (staged.other, (2, 3))]:
        for rank in ranks:
            give(staged.office, enrolment, rank)
    client = browse(staged.office)

    offered = client.get(CONFIRM).context["seen"]
    client.post(CONFIRM, {"cases": f"{offered} {staged.other.pk}:2:0:3"})

    assert list(Decision.objects.filter(final=True).values_list("enrolment", "level__rank")) == [
        (staged.own.pk, 2)
    ]


def test_a_case_that_changed_since_it_was_offered_is_not_confirmed(staged, browse):
    give(staged.counsellor, staged.own, 2)
    client = browse(staged.college_staff)
    offered = client.get(CONFIRM).context["seen"]
    act(staged.counsellor, staged.own, Outcome.NOTE, "I have doubts.")

    assert "changed meanwhile: 1" in client.post(CONFIRM, {"cases": offered}, follow=True).text
    assert holding(staged, staged.own) == ["college_staff"]


@pytest.fixture
def veiled(screened):
    save_stages(screened.office, screened.round, default_stages(screened.round), hide_suggestions=True)
    return screened


def test_hidden_suggestions_leave_no_trace_on_any_page(veiled, browse):
    """Two runs that differ in every opinion look the same."""
    give_level(veiled.own, 2)
    client = browse(veiled.college_staff)
    urls = [reverse("home"), BOARD, TABLE + "?q=S", case_url(veiled.own, show="all"), CONFIRM]
    urls += [reverse("review:evidence", args=[veiled.own.pk])]
    urls += [f"{BOARD}?show={view}" for view in ("all", "todo", "level_low", "second_look", "agreed")]

    def everything(own, classless):
        publish(veiled.round, {veiled.own: own, veiled.classless: classless})
        pages = [client.get(url).text.splitlines() for url in urls]
        pages = [[line for line in page if "csrf" not in line.lower()] for page in pages]
        return pages, sheet(client.get(reverse("review:export")))

    assert everything(
        {"need": 0.9, "rank": 1, "suggested_rank": 3, "flags": ["level_low"]},
        {"need": 0.2, "rank": 2, "suggested_rank": 0},
    ) == everything(
        {"need": 0.1, "rank": 2, "suggested_rank": 0, "flags": ["second_look"], "reasons": []},
        {"need": 0.6, "rank": 1, "suggested_rank": 1},
    )


def test_a_suggestion_appears_only_to_whoever_has_given_a_level(veiled, browse):
    give(veiled.counsellor, veiled.own, 1)

    def case(user):
        return browse(user).get(case_url(veiled.own)).context["case"]

    assert (case(veiled.counsellor).suggestion.rank, case(veiled.college_staff).suggestion.rank) == (2, None)
    assert numbers(Queue(veiled.counsellor, veiled.round).first("overlooked", 5)) == ["S1"]
    # The run suggests otherwise, which being left out would give away.
    assert Queue(veiled.college_staff, veiled.round).count("unanimous") == 1
    assert veiled.own.decisions.get().prompted


def invitation(user, enrolment):
    page = Template("{% load review %}{% invitation enrolment %}")
    return page.render(Context({"user": user, "enrolment": enrolment})).strip()


@pytest.mark.parametrize("end", ["applies", "declines"])
def test_an_invitation_says_nothing_of_why_and_then_goes(staged, end):
    assert invitation(staged.student, staged.own) == ""
    act(staged.counsellor, staged.own, Outcome.INVITE, "Eats very cheaply.")

    assert staged.student.notifications.get().message == INVITED
    assert INVITED in invitation(staged.student, staged.own)
    assert "cheaply" not in invitation(staged.student, staged.own)
    assert invitation(staged.outsider, staged.own) == ""

    if end == "applies":
        apply(staged.own)
    else:
        act(staged.counsellor, staged.own, Outcome.DECLINED)
    assert invitation(staged.student, staged.own) == ""
