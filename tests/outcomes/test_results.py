import pytest
from django.urls import reverse
from django.utils import timezone

from apps.campus.rounds import close_round, create_round
from apps.committee.listing import mark_complete
from apps.outcomes.appeals import appeal, may_answer
from apps.outcomes.results import OwnResult, release, result_for_student, tell_left_out
from apps.outcomes.waiting import waiting_for
from apps.questionnaires.applying.services import return_for_correction, withdraw
from apps.review.queue import Queue
from apps.review.stages import default_stages, save_stages
from apps.screening.applicants import undecided
from apps.screening.inputs import labels_of
from apps.screening.models import Options
from apps.tables.services import undo
from tests.outcomes.steps import apply, decide
from tests.runs import give_level
from tests.tables.importing import run_import


def test_closing_a_round_rejects_nobody(campus, browse):
    save_stages(campus.office, campus.round, default_stages(campus.round))
    apply(campus, campus.own), apply(campus, campus.other)
    decide(campus.counsellor, campus.own, 3)
    decide(campus.college_staff, campus.classless, 1)
    release(campus.office, campus.round)
    close_round(campus.office, campus.round)
    campus.round.refresh_from_db()

    assert [result_for_student(each) for each in (campus.own, campus.other)] == [None, None]
    assert "no result here" in browse(campus.student).get("/").text
    assert [each.count for each in waiting_for(campus.office, campus.round)] == [3]


def test_an_imported_list_has_the_last_word_on_those_whom_nobody_reviewed(campus):
    save_stages(campus.office, campus.round, default_stages(campus.round))
    apply(campus, campus.own), apply(campus, campus.other)
    import_list(campus, "S2,困难", "S3,不困难")
    decide(campus.counsellor, campus.own, 3)
    release(campus.office, campus.round)

    assert [result_for_student(each) for each in (campus.own, campus.other)] == [None, OwnResult(None)]


def import_list(campus, *rows, **answers):
    text = "\n".join(["学号,困难等级", *rows])
    return run_import(campus.office, "committee", text, round_name=campus.round.name, **answers)


def has_news(campus):
    """Reads it too."""
    return bool(campus.student.notifications.all().delete()[0])


def test_an_applicant_left_off_the_list_is_told_at_the_release_and_can_appeal(campus, browse):
    apply(campus, campus.own)
    import_list(campus, "S2,困难")
    assert "leaves out: 1" in browse(campus.office).get(reverse("outcomes:index")).text
    release(campus.office, campus.round)

    assert result_for_student(campus.own) == OwnResult(None)
    assert has_news(campus)
    assert Queue(campus.counsellor, campus.round).count("waiting") == 0
    assert may_answer(campus.office, appeal(campus.student, campus.own, "Please look again."))


@pytest.mark.parametrize("why", ["applied afterwards", "list is incomplete"])
def test_a_list_turns_down_nobody_whom_the_committee_may_not_have_seen(campus, why):
    application = apply(campus, campus.own)
    import_list(campus, "S2,困难")
    if why == "applied afterwards":
        submit_now(application)
    else:
        mark_complete(campus.office, campus.round, complete=False)
    release(campus.office, campus.round)

    assert result_for_student(campus.own) is None
    assert list(undecided(campus.round)) == [application]
    assert "S1" not in labels_of(campus.round, 3)


@pytest.mark.parametrize(
    ("placement", "rulings", "is_told"),
    [
        ({"college": None}, {}, False),
        ({"entry_year": 2024}, {}, False),
        ({"entry_year": None}, {}, False),
        ({}, {"2023": False}, False),
        ({"entry_year": 2024}, {"2024": True}, True),
        ({"entry_year": None}, {"": True}, True),
    ],
)
def test_a_list_turns_down_nobody_from_a_group_that_it_does_not_cover(campus, placement, rulings, is_told):
    own, elsewhere = apply(campus, campus.own), apply(campus, campus.other)
    campus.round.enrolments.filter(pk=campus.own.pk).update(**placement)
    Options.objects.create(round=campus.round, assessed=rulings)
    import_list(campus, "S2,困难")
    release(campus.office, campus.round)

    assert result_for_student(campus.own) == (OwnResult(None) if is_told else None)
    assert result_for_student(campus.other) is None
    assert set(undecided(campus.round)) == ({elsewhere} if is_told else {own, elsewhere})
    assert Queue(campus.outsider, campus.round).count("waiting") == 1


def submit_now(application):
    application.status, application.submitted_at = "submitted", timezone.now()
    application.save()


def test_a_supplement_does_not_turn_down_those_who_applied_since_the_list(campus):
    import_list(campus, "S2,困难", "S3,困难")
    submit_now(apply(campus, campus.own))
    import_list(campus, "S2,特别困难", answers={"earlier": "add"})
    release(campus.office, campus.round)
    assert result_for_student(campus.own) is None


@pytest.mark.parametrize("how", ["withdrawn", "returned"])
def test_a_new_application_from_one_who_was_left_out_is_reviewed(campus, how):
    application = apply(campus, campus.own)
    import_list(campus, "S2,困难")
    release(campus.office, campus.round)
    if how == "withdrawn":
        withdraw(campus.student, campus.own)
    else:
        return_for_correction(campus.counsellor, campus.own, "Add your income.", revision=0)
        assert result_for_student(campus.own) == OwnResult(None)
    campus.counsellor.notifications.all().delete()
    submit_now(application)

    assert result_for_student(campus.own) is None
    assert list(Queue(campus.counsellor, campus.round).ids("waiting")) == [campus.own.pk]
    assert campus.counsellor.notifications.exists()


def test_undoing_one_colleges_list_takes_back_what_it_said_of_the_left_out(campus):
    apply(campus, campus.own)
    import_list(campus, "S3,困难")
    mistaken = import_list(campus, "S2,困难", answers={"earlier": "add"})
    release(campus.office, campus.round)
    assert result_for_student(campus.own) == OwnResult(None)
    undo(campus.office, mistaken)

    assert result_for_student(campus.own) is None
    assert Queue(campus.counsellor, campus.round).count("waiting") == 1


def test_a_list_imported_after_the_release_is_news_to_those_whom_it_changes(campus):
    release(campus.office, campus.round)
    first = import_list(campus, "S1,困难")
    assert has_news(campus)
    import_list(campus, "S1,困难", "S2,困难")
    assert not has_news(campus)
    last = import_list(campus, "S1,特别困难", "S2,困难")
    assert has_news(campus)
    undo(campus.office, first)
    assert not has_news(campus)
    undo(campus.office, last)
    assert has_news(campus)


def test_after_the_release_the_office_says_when_the_left_out_are_told(campus, browse):
    apply(campus, campus.own)
    release(campus.office, campus.round)
    upload = import_list(campus, "S2,困难")
    assert (result_for_student(campus.own), has_news(campus)) == (None, False)
    assert [each.count for each in waiting_for(campus.office, campus.round)] == [1]
    assert "without a result: 1 of 1" in browse(campus.counsellor).get(reverse("outcomes:index")).text

    browse(campus.office).post(reverse("outcomes:tell_left_out", args=[campus.round.pk]))
    assert (result_for_student(campus.own), has_news(campus)) == (OwnResult(None), True)
    assert waiting_for(campus.office, campus.round) == []

    correction = import_list(campus, "S1,困难", "S2,困难")
    assert result_for_student(campus.own).level.rank == 2
    undo(campus.office, correction)
    tell_left_out(campus.office, campus.round)
    undo(campus.office, upload)
    assert result_for_student(campus.own) is None


def test_closing_gives_the_left_out_their_result(campus):
    apply(campus, campus.own)
    release(campus.office, campus.round)
    import_list(campus, "S2,困难")
    close_round(campus.office, campus.round)
    campus.round.refresh_from_db()
    assert result_for_student(campus.own) == OwnResult(None)


def test_the_next_round_does_not_hide_a_result_that_can_still_be_appealed(campus, browse):
    def can_appeal():
        return reverse("outcomes:make_appeal", args=[campus.own.pk]) in browse(campus.student).get("/").text

    give_level(campus.own, 1)
    create_round(campus.office, "2025-2026")
    assert not can_appeal()
    release(campus.office, campus.round)
    assert can_appeal()


def test_classmates_read_only_their_panels_levels_before_the_release(campus, browse):
    def levels_shown():
        query = {"college": campus.science.pk, "school_class": campus.physics.pk}
        page = browse(campus.counsellor).get(reverse("outcomes:summary", args=[campus.round.pk]), query)
        return [level.rank for level in campus.round.levels.all() if f"<td>{level}<" in page.text]

    save_stages(campus.office, campus.round, default_stages(campus.round))
    apply(campus, campus.own)
    for user, rank in ((campus.counsellor, 1), (campus.college_staff, 2), (campus.office, 3)):
        decide(user, campus.own, rank)
    assert levels_shown() == [1]
    release(campus.office, campus.round)
    assert levels_shown() == [1, 2, 3]
