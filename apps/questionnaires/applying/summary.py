"""Answers in words, for reading and for printing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from apps.questionnaires import checks, household
from apps.questionnaires.applying import values
from apps.questionnaires.definition import Answers, Form, Kind, Mark, Question
from apps.questionnaires.members import MEMBER
from apps.questionnaires.models import Attachment
from apps.tables.masking import masked, with_numbers_masked

PRINTED_MEMBERS = 4


@dataclass(frozen=True)
class Line:
    question: Question
    answer: Any
    mask: bool
    warning: str
    files: list[Attachment]

    @property
    def text(self) -> str:
        return _words(self.question, self.answer, self.mask)

    @property
    def ticks(self) -> list[tuple[str, bool]]:
        picked = values.as_typed(self.answer) if self.answer is not None else []
        return [(label, key in picked) for key, label in values.choices(self.question).items()]

    @property
    def members(self) -> list[list[tuple[str, str]]]:
        return [
            [(str(part.label), _words(part, member.get(part.key), self.mask)) for part in MEMBER]
            for member in self.answer or []
        ]

    @property
    def spare_rows(self) -> range:
        return range(PRINTED_MEMBERS - len(self.answer or []))

    @property
    def is_wide(self) -> bool:
        question = self.question
        if question.kind == Kind.CHOICE:
            return self.answer is None and len(question.options) > 2
        return question.kind != Kind.NUMBER and (question.kind != Kind.TEXT or question.most > 100)


def summary(form: Form, answers: Answers, files: Iterable[Attachment], *, mask: bool) -> dict[str, Any]:
    """Every question that was asked. With no answers, that is the whole blank form."""
    warnings = checks.contradictions(form, answers)
    by_id = {str(file.pk): file for file in files}

    def line(question: Question) -> Line:
        answer = answers.get(question.key)
        attached = answer if answer and question.kind == Kind.ATTACHMENT else []
        shown = [by_id[pk] for pk in attached if pk in by_id]
        return Line(question, answer, mask, warnings.get(question.key, ""), shown)

    def is_shown(question: Question) -> bool:
        return not answers or question.key in answers or question.is_asked(answers)

    sections = [(each.title, [line(q) for q in each.questions if is_shown(q)]) for each in form.sections]
    income = household.income_per_head(form, answers)
    return {
        "sections": [(title, lines) for title, lines in sections if lines],
        "warnings": [(form.questions[key].label, message) for key, message in warnings.items()],
        "income_per_head": "" if income is None else values.figure(income),
        "member_parts": MEMBER,
    }


def _words(question: Question, answer: Any, mask: bool) -> str:
    if answer is None:
        return ""
    if question.options:
        labels = values.choices(question)
        picked = " · ".join(labels.get(key, key) for key in values.as_typed(answer))
        return with_numbers_masked(picked) if mask else picked
    plain = values.as_typed(answer)[0]
    if mask and question.mark in (Mark.NATIONAL_ID, Mark.PHONE):
        return masked(plain)
    # People also write these numbers in free text, and an imported form may not mark them.
    if mask and (hidden := with_numbers_masked(plain)) != plain:
        return hidden
    # Below five digits it may be a year, or a score with many decimals.
    return values.figure(answer) if isinstance(answer, int | float) and answer >= 10_000 else plain
