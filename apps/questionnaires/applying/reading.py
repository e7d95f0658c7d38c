"""A draft holds whatever was typed, right or wrong, by field name. Reading it gives answers and messages.

A question's field is `q.KEY`, and a household member's is `q.KEY.ROW.PART`. The page numbers a new row by
the clock, so rows stay in order and two tabs never fill the same one.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from apps.questionnaires import checks, household
from apps.questionnaires.applying import values
from apps.questionnaires.definition import Answers, Form, Kind, Question
from apps.questionnaires.members import MEMBER

Draft = dict[str, list[str]]

FIELD = re.compile(r"q\.([^.]+)(\.[0-9]{1,15}\.(?:" + "|".join(part.key for part in MEMBER) + "))?")


def field_name(*parts: str) -> str:
    return ".".join(("q", *parts))


def merged(form: Form, draft: Draft, changes: Iterable[tuple[str, list[str]]]) -> Draft:
    """The draft with these fields replaced. Fields that the form does not have are ignored."""
    result = dict(draft)
    for name, typed in changes:
        match = FIELD.fullmatch(name)
        question = form.questions.get(match[1]) if match else None
        if match and question and bool(match[2]) == (question.kind == Kind.MEMBERS):
            # PostgreSQL cannot store NUL.
            result[name] = [text for each in typed if (text := each.replace("\0", ""))]
    return {name: typed for name, typed in result.items() if typed}


def as_draft(form: Form, answers: Answers) -> Draft:
    draft: Draft = {}
    for key, question in form.questions.items():
        if question.kind == Kind.MEMBERS:
            for row, member in enumerate(answers.get(key, [])):
                draft |= {field_name(key, str(row), part): values.as_typed(member[part]) for part in member}
        elif key in answers and question.kind != Kind.ATTACHMENT:
            draft[field_name(key)] = values.as_typed(answers[key])
    return draft


def member_rows(question: Question, draft: Draft) -> list[str]:
    prefix = field_name(question.key, "")
    return sorted({name.split(".")[2] for name in draft if name.startswith(prefix)}, key=int)


class Reading:
    """`files` holds attachments' IDs by question. Messages are by field name."""

    def __init__(self, form: Form, draft: Draft, files: Mapping[str, list[str]] | None = None) -> None:
        self.form, self.draft, self.files = form, draft, files or {}
        self.answers: Answers = {}
        self.errors: dict[str, str] = {}
        self.missing: dict[str, str] = {}
        for key, question in form.questions.items():
            if question.is_asked(self.answers):
                self._read(question, field_name(key), self.answers)

    @property
    def faults(self) -> dict[str, str]:
        """What stands in the way of submitting."""
        return self.missing | self.errors

    @cached_property
    def warnings(self) -> dict[str, str]:
        found = checks.contradictions(self.form, self.answers)
        return {field_name(key): message for key, message in found.items()}

    @property
    def income_per_head(self) -> str:
        income = household.income_per_head(self.form, self.answers)
        return "" if income is None else values.figure(income)

    def _read(self, question: Question, name: str, into: Answers) -> None:
        try:
            answer = self._answer(question, name)
        except ValidationError as error:
            self.errors[name] = error.messages[0]
            return
        if answer not in (None, []):
            into[question.key] = answer
        elif question.required:
            self.missing[name] = gettext("This needs an answer.")

    def _answer(self, question: Question, name: str) -> Any:
        if question.kind == Kind.ATTACHMENT:
            return self.files.get(question.key)
        if question.kind != Kind.MEMBERS:
            return values.cleaned(question, self.draft.get(name, []))
        rows = member_rows(question, self.draft)
        if len(rows) > question.most:
            raise ValidationError(gettext("List at most %(most)s people.") % {"most": question.most})
        members: list[Answers] = [{} for _ in rows]
        for row, member in zip(rows, members, strict=True):
            for part in MEMBER:
                self._read(part, field_name(question.key, row, part.key), member)
        return [member for member in members if member]
