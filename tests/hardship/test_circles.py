from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from hardship.cards import circles
from hardship.screening.friends import circle_level
from tests.hardship.campus import measure, rows


def lunches(students, merchant="canteen", days=6):
    moments = [f"2024-09-{day + 1:02} 12:00" for day in range(days)]
    return [(student, moment, "purchase", 500, merchant) for student in students for moment in moments]


def friends(table):
    behaviour = measure(table)
    students = behaviour.figures.index
    return {students[row] + students[column] for row, column in np.argwhere(behaviour.circles.toarray())}


def test_circles_follow_the_formula(monkeypatch):
    monkeypatch.setattr(circles, "BLOCK", 7)
    monkeypatch.setattr(circles, "MOST_FRIENDS", 2)
    random, students = np.random.default_rng(0), list("abcdefghijklmnopqrst")
    parties = [
        (merchant, set(random.choice(students[:size], 4)))
        for merchant, size in [("canteen", 20), ("shop", 12)] * 150
    ]
    start = pd.Timestamp("2024-09-02 10:00")
    table = rows(
        *[
            (student, start + pd.Timedelta(minutes=minute), "purchase", 500, merchant)
            for minute, (merchant, party) in enumerate(parties)
            for student in [*party, *party]
            if len(party) <= 3 or student == min(party)
        ]
    )
    parties = [(key[1], set(party)) for key, party in table.groupby(["moment", "merchant"])["student"]]
    found, checked = friends(table), 0
    for student in students:
        intimacy, meetings = Counter(), Counter()
        for counter in ("canteen", "shop"):
            joined = [party for merchant, party in parties if merchant == counter and student in party]
            met = Counter(other for party in joined for other in party - {student})
            meetings += met
            intimacy.update({other: times / len(joined) * 20 / len(met) for other, times in met.items()})
        expected = sorted((intimacy[other] for other in meetings if meetings[other] >= 5), reverse=True)[:2]
        closest = sorted((intimacy[pair[1]] for pair in found if pair[0] == student), reverse=True)
        assert closest == pytest.approx(expected)
        checked += len(expected)
    assert checked > 15


@pytest.mark.parametrize(
    ("merchant", "days", "expected"),
    [("canteen", 5, {"ab", "ba"}), ("canteen", 4, set()), ("halal", 6, set()), ("clinic", 6, set())],
)
def test_who_is_a_friend(merchant, days, expected):
    assert friends(rows(*lunches("ab", merchant, days), *lunches("c", "shop"))) == expected


def test_a_crowd_makes_no_friends():
    assert len(friends(rows(*lunches([f"{number:03}" for number in range(300)])))) < 3


def test_a_circles_level_reads_only_the_known_and_is_neutral_without_them():
    links = np.zeros((6, 6), bool)
    links[0, [1, 2, 3, 5]] = links[4, 5] = links[1, 3] = True
    level = circle_level(csr_array(links), np.arange(4), np.array([False, True, True, False]))
    raw = np.array([2**2 / 3 - (0.25 + 3 * 0.25), 0 - (0.25 + 0.25), 0, 0, 0, 0])
    assert level == pytest.approx(raw / raw[:4].std())
