import random
from itertools import permutations

from apps.awards.allocation import Side, apportion, sides


def test_largest_remainders():
    assert apportion(10, {"a": 47, "b": 16, "c": 37}, {}) == {"a": 5, "b": 1, "c": 4}
    assert apportion(10, {"a": 47, "b": 16, "c": 37}, {"b": 6}) == {"a": 2, "b": 6, "c": 2}


def test_shares_always_add_up_and_respect_their_floors():
    rng = random.Random(1)
    for _ in range(500):
        weights = {key: rng.choice([0, rng.randrange(50)]) for key in range(rng.randint(1, 6))}
        floors = {key: rng.randrange(5) for key in weights}
        total = sum(floors.values()) + rng.randrange(20)
        shares = apportion(total, weights, floors)
        assert sum(shares.values()) == total
        assert all(shares[key] >= floors[key] for key in weights)


def test_a_student_is_tied_exactly_when_some_fair_order_would_change_their_side():
    rng = random.Random(2)
    for _ in range(100):
        points, places = rng.choices([None, 1, 2, 3], k=5), rng.randrange(7)
        outcomes = [set() for _ in points]
        for order in permutations(range(5)):
            known = [points[at] for at in order if points[at]]
            if known == sorted(known, reverse=True):
                for position, at in enumerate(order):
                    outcomes[at].add(Side.INSIDE if position < places else Side.OUTSIDE)
        assert sides(points, places) == [each.pop() if len(each) == 1 else Side.TIED for each in outcomes]
