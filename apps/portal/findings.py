"""What counsellors found when they looked into flags, for the model report."""

from typing import Any

from django.utils.translation import gettext

from apps.review.flags import FEWEST_ANSWERS, track_records
from apps.screening.wording import FLAGS
from hardship.evaluation.shares import clearly_above, share_of
from hardship.vocabulary import Flag


def findings() -> dict[str, Any]:
    records = track_records()
    shares = {flag: share_of(record.confirmed, record.answered) for flag, record in records.items()}
    return {
        "rows": [
            {"words": words, "record": records[flag], "rate": shares[flag]}
            for flag, words in FLAGS.items()
            if flag in records
        ],
        "conclusion": _against_sample(shares.get(Flag.OVERLOOKED), shares.get(Flag.RANDOM_SAMPLE)),
        "fewest": FEWEST_ANSWERS,
    }


def _against_sample(flagged: dict[str, float] | None, sample: dict[str, float] | None) -> str | None:
    if not (flagged and sample):
        return None
    if clearly_above(flagged, sample):
        sentence = gettext(
            "Flags find more than chance: counsellors confirmed %(flagged)s of the overlooked, against "
            "%(sample)s of students drawn at random."
        )
    else:
        sentence = gettext(
            "Flags have not been shown to find more than chance: counsellors confirmed %(flagged)s of the "
            "overlooked, against %(sample)s of students drawn at random."
        )
    return sentence % {"flagged": f"{flagged['share']:.0%}", "sample": f"{sample['share']:.0%}"}
