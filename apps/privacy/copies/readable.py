"""What a student may read about themselves at any time, as titled tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from apps.awards.models import Award, OptOut
from apps.awards.money import yuan
from apps.campus.models import Enrolment, Student
from apps.cards.models import CardNumber
from apps.grades.records import Attempt, Summary
from apps.insights.segments import questions
from apps.outcomes.models import Appeal
from apps.outcomes.results import result_for_student
from apps.questionnaires.applying.reading import Reading
from apps.questionnaires.applying.summary import summary
from apps.questionnaires.definition import Answers, Form, Kind
from apps.questionnaires.models import Attachment
from apps.questionnaires.versions import starting_form
from apps.review.course import final_decision
from apps.tables.export import cell_value


@dataclass(frozen=True)
class Section:
    title: str
    headings: Sequence[str]  # Empty where each row is a label and its value.
    rows: list[list[Any]]


def sections(student: Student, *, mask: bool, private: bool) -> list[Section]:
    """Without `private`, it leaves out what students are promised that no member of staff sees."""
    found = [*_roster(student, private)]
    enrolments = student.enrolments.select_related("round", "college", "school_class")
    for enrolment in enrolments.order_by("-round__year", "-round_id"):
        for each in _round(enrolment, mask, private):
            found.append(Section(f"{enrolment.round} · {each.title}", each.headings, each.rows))
    found += [*_requests(student), *_grades(student)]
    return [each for each in found if each.rows]


def _table(title: str, headings: Sequence[str], rows: Iterable[Iterable[Any]]) -> Section:
    return Section(title, headings, [[cell_value(cell) for cell in row] for row in rows])


def _facts(title: str, facts: Iterable[tuple[Any, Any]]) -> Section:
    return _table(title, (), (fact for fact in facts if fact[1] not in (None, "")))


def _placement(place: Student | Enrolment) -> list[tuple[str, Any]]:
    return [
        (_("College"), place.college),
        (_("Major"), place.major),
        (_("Class"), place.school_class),
        (_("Year of entry"), place.entry_year),
        (_("Status"), place.get_status_display()),
    ]


def _roster(student: Student, private: bool) -> Iterator[Section]:
    cards = CardNumber.objects.filter(student_number=student.number).values_list("card", flat=True)
    facts = [
        (_("Student number"), student.number),
        (_("Name"), student.name),
        (_("Sex"), student.get_sex_display()),
        *_placement(student),
        (_("National ID"), student.national_id_digest and _("Held as a code that cannot be read back")),
        (_("Card number"), " · ".join(sorted(set(cards)))),
        (_("Email address"), student.user and student.user.email),
    ]
    if private and student.declined_cards:
        facts.append((_("Your campus card"), _("Not analysed")))
    if private and OptOut.objects.filter(student=student).exists():
        facts.append((_("Meal subsidy"), _("You have opted out")))
    yield _facts(_("Roster"), facts)


def _round(enrolment: Enrolment, mask: bool, private: bool) -> Iterator[Section]:
    groups = [(_("Special groups"), f"{e.group} {e.agency}".strip()) for e in enrolment.agency_entries.all()]
    yield _facts(_("Where you stand"), [*_placement(enrolment), *groups, *_result(enrolment)])
    if application := getattr(enrolment, "application", None):
        files = list(application.attachments.all())
        state = [
            (_("Status"), application.get_status_display()),
            (_("Returned for correction"), application.return_note),
        ]
        answers = _answers(application.version.form, application.answers, files, mask)
        yield _facts(_("Application"), [*state, *answers])
        if private:
            form = starting_form(enrolment.round)
            typed = _answers(form, Reading(form, application.draft).answers, [], mask)
            unsent = [(_("Attachment"), file.name) for file in files if not file.submitted]
            yield _facts(_("Not submitted yet"), [*typed, *unsent])
    if found := enrolment.results.order_by("run").last():
        headings = [_("Month"), _("Spending, ¥"), _("Meals"), _("Average lunch or dinner, ¥")]
        yield _table(_("Summary of card use"), headings, found.monthly)
    awards = Award.objects.filter(enrolment=enrolment).announced().select_related("programme")
    aid = [(each.programme, f"{yuan(each.fen)} · {each.get_state_display()}") for each in awards]
    paid = enrolment.nominees.exclude(payment=None).select_related("month").order_by("month")
    yield _facts(_("Awards"), aid + [(f"{_('Meal subsidy')} {each.month}", yuan(each.fen)) for each in paid])
    if private and (response := getattr(enrolment, "survey_response", None)):
        yield _facts(_("Follow-up survey"), _answers(questions.SURVEY, response.answers, [], mask))


def _result(enrolment: Enrolment) -> Iterator[tuple[str, Any]]:
    if result := result_for_student(enrolment):
        yield _("Level"), result.level or _("Not recognised")
        if decision := final_decision(enrolment):
            yield _("Level decided"), decision.at
            yield _("Reason"), decision.get_ground_display()


def _answers(form: Form, answers: Answers, files: list[Attachment], mask: bool) -> Iterator[tuple[Any, str]]:
    for _title, lines in summary(form, answers, files, mask=mask)["sections"]:
        for line in lines:
            if line.question.kind == Kind.MEMBERS:
                for member in line.members:
                    yield line.question.label, " · ".join(f"{part} {text}" for part, text in member if text)
            elif line.question.kind == Kind.ATTACHMENT:
                yield line.question.label, " · ".join(file.name for file in line.files)
            else:
                yield line.question.label, line.text


def _requests(student: Student) -> Iterator[Section]:
    """Those that they made. The answer to an objection is about someone else."""
    for each in Appeal.objects.filter(author__student=student):
        answer = [] if each.is_objection else [(_("Reply"), each.answer), ("", each.get_verdict_display())]
        yield _facts(each.get_kind_display(), [(each.made_at, each.text), *answer])


def _grades(student: Student) -> Iterator[Section]:
    transcripts = list(student.transcripts.all())
    attempts = dict.fromkeys(Attempt(*row)[:5] for each in transcripts for row in each.attempts)
    yield _table(_("Grades"), [_("Term"), _("Course"), _("Credits"), _("Mark"), _("Grade point")], attempts)
    terms = dict.fromkeys(Summary(*row)[:4] for each in transcripts for row in each.summaries)
    yield _table(_("Grades by term"), [_("Term"), _("Average mark"), _("GPA"), _("Rank")], terms)
    measures = (
        (term, name, value)
        for each in student.study_measures.all()
        for term, values in each.terms.items()
        for name, value in values.items()
    )
    yield _table(_("Study measures"), [_("Term"), _("Measure"), _("Value")], measures)
