"""A draft laid out as the fields of a page."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from apps.questionnaires.applying import values
from apps.questionnaires.applying.reading import Reading, field_name, member_rows
from apps.questionnaires.definition import Kind, Mark, Question
from apps.questionnaires.members import MEMBER
from apps.questionnaires.models import Attachment

LONGEST_LINE = 100
MOST_RADIOS = 8


@dataclass
class Field:
    question: Question
    name: str
    id: str
    typed: list[str] = field(default_factory=list)
    is_part: bool = False
    is_asked: bool = True
    error: str = ""
    warning: str = ""
    rows: dict[str, list["Field"]] = field(default_factory=dict)
    files: list[Attachment] = field(default_factory=list)

    @property
    def control(self) -> str:
        question = self.question
        match question.kind:
            case Kind.CHOICE:
                return "select" if self.is_part or len(question.options) > MOST_RADIOS else "radio"
            case Kind.SCALE:
                return "radio"
            case Kind.MULTIPLE:
                return "checkbox"
            case Kind.TEXT if question.most > LONGEST_LINE and not question.mark:
                return "textarea"
            case Kind.TEXT | Kind.NUMBER:
                return "input"
        return question.kind.value

    @property
    def keyboard(self) -> str:
        question = self.question
        # A phone's number pad has no minus sign.
        if question.kind == Kind.NUMBER and question.minimum is not None and question.minimum >= 0:
            return "numeric" if question.whole else "decimal"
        return "tel" if question.mark == Mark.PHONE else "text"

    @property
    def choices(self) -> list[tuple[str, str]]:
        return list(values.choices(self.question).items())

    @property
    def condition(self) -> str:
        condition = self.question.condition
        return json.dumps([field_name(condition.question), condition.options]) if condition else ""

    @property
    def blank_row(self) -> list["Field"]:
        return self.row("__row__")

    def row(self, number: str) -> list["Field"]:
        return [
            Field(part, f"{self.name}.{number}.{part.key}", f"{self.id}-{number}-{part.key}", is_part=True)
            for part in MEMBER
        ]


def sections(
    reading: Reading, errors: dict[str, str], files: Sequence[Attachment] = ()
) -> list[dict[str, Any]]:
    def filled(each: Field) -> Field:
        each.typed = reading.draft.get(each.name, [])
        each.error, each.warning = errors.get(each.name, ""), reading.warnings.get(each.name, "")
        return each

    fields = {}
    for number, (key, question) in enumerate(reading.form.questions.items()):
        fields[key] = each = filled(Field(question, field_name(key), f"field-{number}"))
        each.is_asked = question.is_asked(reading.answers)
        each.files = [file for file in files if file.question == key]
        each.rows = {row: list(map(filled, each.row(row))) for row in member_rows(question, reading.draft)}
    return [
        {"title": section.title, "fields": [fields[question.key] for question in section.questions]}
        for section in reading.form.sections
        if section.questions
    ]
