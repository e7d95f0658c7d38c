"""A random sample of unflagged students, to show how often counsellors find need where no flag points."""

from collections.abc import Collection

from apps.screening.inputs import Inputs
from hardship.screening.crossfit import lots


def draw_sample(inputs: Inputs, flagged: Collection[str], round_name: str) -> set[str]:
    """From those who have not been heard: unlisted, and not still before the committee.

    A student's lot holds for the round, so screening again asks about the same students.
    """
    if not inputs.sample_size:
        return set()
    eligible = [
        each.number
        for each in inputs.members
        if not (each.listed_level or each.excused or each.not_reapplied or each.number in flagged)
    ]
    drawn = lots((f"sample:{round_name}:{number}" for number in eligible), inputs.settings.seed).argsort()
    return {eligible[place] for place in drawn[: inputs.sample_size]}
