import pytest

from apps.review.stages import default_stages, save_stages
from tests.runs import give_level, publish


@pytest.fixture
def screened(campus):
    """`own` and `other` are overlooked, and `classless` is listed at the lowest level."""
    give_level(campus.classless, 1)
    campus.run = publish(
        campus.round,
        {
            campus.own: {"need": 0.7, "rank": 2, "suggested_rank": 2, "flags": ["overlooked"]},
            campus.classless: {"need": 0.5, "rank": 3, "suggested_rank": 1},
            campus.other: {"need": 0.8, "rank": 1, "suggested_rank": 3, "flags": ["overlooked"]},
        },
    )
    return campus


@pytest.fixture
def staged(screened):
    """The same, with the three usual stages."""
    save_stages(screened.office, screened.round, default_stages(screened.round))
    return screened
