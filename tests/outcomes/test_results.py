from django.urls import reverse

from apps.campus.rounds import close_round, create_round
from apps.outcomes.results import OwnResult, release, result_for_student
from apps.outcomes.waiting import waiting_for
from apps.review.stages import default_stages, save_stages
from tests.outcomes.steps import apply, decide
from tests.runs import give_level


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
    give_level(campus.classless, 1)
    decide(campus.counsellor, campus.own, 3)
    release(campus.office, campus.round)
    close_round(campus.office, campus.round)

    assert [result_for_student(each) for each in (campus.own, campus.other)] == [None, OwnResult(None)]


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
