"""What a sheet of answers would change: the form, and whose answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext_noop

from apps.accounts.refusal import Refusal
from apps.campus.imports.into_round import level_names, round_and_students
from apps.campus.models import Round
from apps.questionnaires.definition import Answers, Form, Kind, Question, Section, Words
from apps.questionnaires.models import Application, Source, Status
from apps.questionnaires.office.imports.codes import coded_columns, decoded
from apps.questionnaires.office.imports.columns import Column, question_columns, with_marks_settled
from apps.questionnaires.office.imports.household import household_in
from apps.questionnaires.office.imports.inference import infer
from apps.questionnaires.office.imports.matching import Match, matches
from apps.questionnaires.office.imports.respondents import one_row_each, rows_by_student
from apps.questionnaires.office.imports.summary import summarise
from apps.questionnaires.office.sensitive import Concern
from apps.questionnaires.shipped import SHIPPED_FORM
from apps.questionnaires.versions import current_version, starting_form
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading, Row

IMPORTED_SECTION = Section("imported", Words("导入的问题", "Imported questions"))


@dataclass(frozen=True)
class AnswersPlan:
    form: Form
    keys: frozenset[str]  # Of the questions that the file has.
    answers: dict[str, Answers]  # By student number.
    # As they were when the file was read.
    own_form: Form | None
    revisions: dict[str, int]


def make_plan(reading: Reading) -> AnswersPlan:
    round, students = round_and_students(reading)
    version = round and current_version(round)
    own_form = version.form if version else None
    applications = Application.objects.filter(enrolment__round=round)
    held = {
        number: (status, source, revision)
        for number, status, source, revision in applications.values_list(
            "enrolment__student__number", "status", "source", "revision"
        )
    }
    rows = [
        row
        for row in one_row_each(reading, rows_by_student(reading, reading.rows(), students))
        if row["number"] not in held or _may_replace(reading, row, *held[row["number"]][:2])
    ]
    if not rows:
        return AnswersPlan(Form(), frozenset(), {}, own_form, {})
    columns, unread = question_columns(reading.layouts, rows)
    columns = with_marks_settled(reading, columns)
    if not any(column.counts for column in columns):
        raise Refusal(_("The file has student numbers, but no answers beside them."))
    form, found, concerns = _fit(reading, round, own_form, columns, applications.counted().exists())
    answers = _answers(reading, rows, found)
    read = {each.column.heading for match in found for each in match.cell_matches}
    unread += [column.title for column in columns if column.heading not in read]
    reading.count(gettext_noop("New applications"), len(answers.keys() - held.keys()))
    if replaced := sorted(answers.keys() & held.keys()):
        reading.count(gettext_noop("Applications whose answers are replaced"), len(replaced), replaced)
    summarise(reading, rows, found, concerns, unread)
    revisions = {number: held[number][2] for number in replaced}
    return AnswersPlan(form, frozenset(match.question.key for match in found), answers, own_form, revisions)


def _may_replace(reading: Reading, row: Row, status: str, source: str) -> bool:
    if status == Status.WITHDRAWN:
        reason = _("Student %(number)s has withdrawn their application.")
    elif status == Status.SUBMITTED and source == Source.IMPORT:
        return True
    else:
        text = _(
            "Some students in the file, such as %(number)s, have already begun or submitted an application "
            "here. Which answers count for them?"
        )
        choices = {"keep": _("Those given here"), "replace": _("Those in the file")}
        if reading.ask("applied", text % {"number": row["number"]}, choices) == "replace":
            return True
        reason = _("Student %(number)s already has an application here, which is kept.")
    reading.leave_out(row, reason % {"number": row["number"]})
    return False


def _fit(
    reading: Reading, round: Round | None, own_form: Form | None, columns: Sequence[Column], is_answered: bool
) -> tuple[Form, list[Match], dict[str, Concern]]:
    """The form as it will be, the columns that fill it, and why any new question starts switched off."""
    latest = round or Round.objects.first()
    form = starting_form(latest) if latest else SHIPPED_FORM
    household, columns = household_in(form, columns)
    columns, found = _matched(reading, form, columns, is_own=own_form is not None)
    if household:
        columns, found = [*columns, household.column], [*found, household]
    matched = {match.column.heading for match in found}
    others = [column for column in columns if column.counts and column.heading not in matched]
    is_same_form = sum(bool(match.column.counts) for match in found) >= len(others)
    if own_form and not is_same_form:
        _confirm_other_form(reading, len(found), len(columns), is_answered)
    concerns: dict[str, Concern] = {}
    new = []
    if not (own_form and (is_same_form or is_answered)):
        levels = level_names(round)
        taken = set(form.questions)
        for column in others:
            question, concern = infer(column, levels, taken)
            taken.add(question.key)
            new.append(Match(column, question))
            concerns |= {question.key: concern} if concern else {}
    order = {column.heading: at for at, column in enumerate(columns)}
    every = sorted(found + new, key=lambda match: order[match.column.heading])
    if is_same_form or is_answered:
        return _extended(form, found, [match.question for match in new]), every, concerns
    reading.note(_("The file's columns become this round's form."))
    questions = tuple(replace(match.question, condition=None) for match in every)
    return Form((replace(IMPORTED_SECTION, questions=questions),)), every, concerns


def _matched(
    reading: Reading, form: Form, columns: Sequence[Column], *, is_own: bool
) -> tuple[list[Column], list[Match]]:
    """Codes are asked about where they would be lost. Otherwise they become questions of their own."""
    coded = coded_columns(form, columns)
    found = list(matches(form, columns, coded))
    matched = {match.column.heading for match in found}
    coded = [each for each in coded if each.column.heading not in matched]
    if not (coded and (is_own or any(each.question.mark for each in coded))):
        return list(columns), found
    worded = decoded(reading, coded)
    left_out = {each.column.heading for each in coded} - worded.keys()
    kept = [worded.get(each.heading, each) for each in columns if each.heading not in left_out]
    return kept, list(matches(form, kept))


def _confirm_other_form(reading: Reading, found: int, columns: int, is_answered: bool) -> None:
    if is_answered and not found:
        raise Refusal(
            _(
                "No column matches this round's form, which already has answers. Head the columns with the "
                "form's questions, or import the file into another round."
            )
        )
    text = _("Only %(found)s of the file's %(columns)s questions match this round's form.")
    if is_answered:
        choices = {"part": _("Import only the columns that match")}
    else:
        choices = {"replace": _("Replace the form with the file's questions")}
    reading.ask("form", text % {"found": found, "columns": columns}, choices)


def _extended(form: Form, found: Sequence[Match], new: Sequence[Question]) -> Form:
    widened = {match.question.key: match.question for match in found}
    sections = {
        each.key: replace(each, questions=tuple(widened.get(old.key, old) for old in each.questions))
        for each in form.sections
    }
    if new:
        section = sections.get(IMPORTED_SECTION.key, IMPORTED_SECTION)
        sections[section.key] = replace(section, questions=(*section.questions, *new))
    return Form(tuple(sections.values()))


def _answers(reading: Reading, rows: Sequence[Row], found: Sequence[Match]) -> dict[str, Answers]:
    sheets: list[Answers] = [{} for _row in rows]
    for match in found:
        key, is_list = match.question.key, match.question.kind in (Kind.MULTIPLE, Kind.MEMBERS)
        given = {
            cell: each for cell, each in match.answers.items() if (each if is_list else each is not None)
        }
        for sheet, cell in zip(sheets, match.column.cells, strict=True):
            if cell in given:
                sheet[key] = given[cell]
    for row, sheet in zip(rows, sheets, strict=True):
        if not sheet:
            reading.leave_out(row, _("This row has no answers."))
    return {row["number"]: sheet for row, sheet in zip(rows, sheets, strict=True) if sheet}
