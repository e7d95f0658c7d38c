from apps.review.models import Outcome
from apps.review.queue import Queue
from apps.review.services import Seen, decide
from tests.runs import give_level
from tests.tables.importing import run_import


def to_do(user, campus):
    return list(Queue(user, campus.round).enrolments("todo"))


def test_an_agencys_students_reach_their_counsellor_with_no_run_or_application(campus, browse):
    run_import(campus.office, "special-groups", "学号,类型\nS1,孤儿\nS3,孤儿\n", round_name=campus.round.name)
    assert to_do(campus.counsellor, campus) == [campus.own]
    assert "Special group" in browse(campus.counsellor).get("/").text

    decision = decide(campus.counsellor, campus.own, Seen(0, 0), Outcome.DECLINED, "Declined in writing.")
    give_level(campus.other, 3)
    assert to_do(campus.office, campus) == []
    assert not decision.prompted
