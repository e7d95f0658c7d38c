"""What reading a file found, kept as JSON for the preview and the history."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext

from apps.tables.phrases import Text, in_every_language, in_own_language

COLUMN = "column:"  # Starts the key of an answer that says which heading a field has.
EXAMPLES = 8


@dataclass
class Question:
    key: str
    text: Text
    choices: list[tuple[str, Text]]
    answer: str | None = None


@dataclass
class Count:
    label: str
    count: int
    examples: list[Text]

    def __str__(self) -> str:
        return gettext(self.label)

    @property
    def has_more(self) -> bool:
        return self.count > len(self.examples) == EXAMPLES


@dataclass
class Report:
    rows: int = 0
    left_out: int = 0
    headings: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    # The first rows as they were understood, under their labels.
    labels: list[Text] = field(default_factory=list)
    first_rows: list[list[Text]] = field(default_factory=list)
    counts: list[Count] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def to_json(self) -> Any:
        parts = {"counts": list(map(vars, self.counts)), "questions": list(map(vars, self.questions))}
        return in_every_language(vars(self) | parts)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Report":
        stored = in_own_language(stored)
        report = cls(**stored)
        report.counts = [Count(**count) for count in stored.get("counts", ())]
        report.questions = [Question(**question) for question in stored.get("questions", ())]
        return report

    def reword(self, change: Callable[[Text], Text]) -> None:
        """Change each text that can quote a cell."""
        self.first_rows = [list(map(change, row)) for row in self.first_rows]
        self.notes = list(map(change, self.notes))
        for count in self.counts:
            count.examples = list(map(change, count.examples))
        for question in self.questions:
            question.text = change(question.text)

    @property
    def rows_used(self) -> int:
        return self.rows - self.left_out

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if question.answer is None]
