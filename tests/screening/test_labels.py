from apps.campus.rounds import close_round
from apps.screening.inputs import labels_of
from tests.outcomes.steps import apply, decide
from tests.runs import give_level


def test_an_applicant_left_undecided_teaches_nothing_unless_a_list_was_imported(campus):
    apply(campus, campus.own), apply(campus, campus.other)
    decide(campus.office, campus.own, 2)
    close_round(campus.office, campus.round)
    assert labels_of(campus.round, 3) == {"S1": (2, False), "S2": (0, False)}
    give_level(campus.classless, 1)
    assert labels_of(campus.round, 3) == {"S1": (2, False), "S2": (1, False), "S3": (0, False)}
