import json
from random import Random

import pandas as pd
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_noop

from apps.insights.models import Topic
from apps.insights.scope import Scope
from apps.insights.segments.questions import AID, SCALE_SECTIONS
from apps.insights.segments.survey import SET_ASIDE, responses
from apps.insights.services import publishing, scope_of_job
from apps.jobs.work import Work
from apps.questionnaires.definition import Answers
from hardship.insights.segments import find_segments


def calculate(work: Work, round_id: int, viewer_id: int | None) -> None:
    scope = scope_of_job(Topic.SEGMENTS, round_id, viewer_id)
    work.progress(0, gettext_noop("Grouping the answers"))
    answers = pd.DataFrame(_counted(scope))
    scales = {
        section.key: answers[[each.key for each in section.questions]].mean(axis=1)
        for section in SCALE_SECTIONS
    }
    satisfaction = answers[list(AID)].apply(pd.to_numeric, errors="coerce")
    with publishing(work, scope, find_segments(pd.DataFrame(scales), satisfaction)):
        pass


def _counted(scope: Scope) -> list[Answers]:
    """All but a few, drawn in secret and afresh whenever any answer changes.

    Otherwise the difference between two reports, one response apart, would be that student's answers.
    """
    own = responses(scope).order_by("pk").values_list("enrolment", "answers")
    held = [answers for enrolment, answers in own if enrolment in scope.ids]
    secret = salted_hmac("set aside", json.dumps(held, sort_keys=True), algorithm="sha256").digest()
    return Random(secret).sample(held, len(held))[SET_ASIDE:]
