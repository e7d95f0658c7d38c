"""What must be uploaded or collected before a topic can be calculated."""

from dataclasses import dataclass

from django.utils.translation import gettext

from apps.cards.holdings import holdings
from apps.committee.listing import rounds_with_complete_list
from apps.grades.standing import grades_held
from apps.insights.models import Topic
from apps.insights.scope import AIDED, Scope
from apps.insights.segments.survey import FEWEST_RESPONSES, responses
from apps.screening.inputs import applicant_ids
from hardship.evaluation.shares import SMALLEST_GROUP


@dataclass(frozen=True)
class Lack:
    title: str
    text: str
    needs_upload: bool = True


def lacking(scope: Scope) -> Lack | None:
    if not scope.ids:
        return Lack(
            gettext("You have no students in this round"),
            gettext("The aid office needs to import the roster, and give staff their classes."),
        )
    return {Topic.PATTERNS: _patterns, Topic.SEGMENTS: _segments, Topic.FORECAST: _forecast}[scope.topic](
        scope
    )


def _patterns(scope: Scope) -> Lack | None:
    if not rounds_with_complete_list(scope.round).exists():
        return Lack(
            gettext("There is no complete list yet"),
            gettext("The aid office needs to import this or last year's committee list."),
        )
    if not (holdings().files or grades_held() or applicant_ids(scope.round)):
        return Lack(
            gettext("There is nothing to compare with the list"),
            gettext("The aid office needs to import a card export, grades or answers."),
        )
    if len(scope.ids) < SMALLEST_GROUP:
        text = gettext("Nothing is said of groups under ten. Ask your college for its report.")
        return Lack(gettext("Too few students"), text, needs_upload=False)
    return None


def _segments(scope: Scope) -> Lack | None:
    if not scope.enrolments.filter(AIDED).exists():
        return Lack(
            gettext("None of your students is on the list yet"),
            gettext(
                "The survey is for students on this round's list. "
                "The aid office needs to import or decide it."
            ),
        )
    if responses(scope).count() < FEWEST_RESPONSES:
        text = gettext(
            "Segments need answers from %(count)s of your aided students. While the survey is open, "
            "they find it on their home page."
        )
        return Lack(gettext("Too few answers so far"), text % {"count": FEWEST_RESPONSES}, needs_upload=False)
    return None


def _forecast(scope: Scope) -> Lack | None:
    if grades_held():
        return None
    return Lack(
        gettext("There are no grades yet"),
        gettext(
            "The aid office needs to import marks or averages for two terms in a row, "
            "with a column for the term."
        ),
    )
