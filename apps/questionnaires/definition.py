"""A form as typed, immutable data. Change one with `dataclasses.replace`; store it with `save_form`.

Answers are a dictionary by question key, from which whatever was not answered is absent:

    choice           an option's key
    multiple         a list of options' keys
    number, scale    an int or a float
    text             a string
    members          a list of dictionaries, each answering `members.MEMBER`; the student is not among them
    attachment       a list of `Attachment` IDs
"""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

from django.db.models import TextChoices
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

Answers = dict[str, Any]


class Kind(TextChoices):
    CHOICE = "choice", _("Choice")
    MULTIPLE = "multiple", _("Multiple choice")
    NUMBER = "number", _("Number")
    SCALE = "scale", _("Scale")
    TEXT = "text", _("Text")
    MEMBERS = "members", _("Household members")
    ATTACHMENT = "attachment", _("Attachment")


# How many characters, members or files a question takes unless the office says, and the most that it may say.
SIZES = {Kind.TEXT: (500, 5000), Kind.MEMBERS: (15, 30), Kind.ATTACHMENT: (6, 20)}
CHINESE = re.compile("[一-鿿]")


class Mark(TextChoices):
    """What a question means to the checks, whatever its key or wording."""

    NATIONAL_ID = "national_id", _("National ID")
    PHONE = "phone", _("Phone number")
    FAMILY_SIZE = "family_size", _("Family size")
    FAMILY_PART = "family_part", _("A number of people within the family")
    INCOME = "income", _("Yearly family income")
    SPECIAL_GROUPS = "special_groups", _("Special groups")


@dataclass(frozen=True)
class Words:
    """Text in both languages. Where one is missing, the other is shown."""

    zh: str = ""
    en: str = ""

    @classmethod
    def of(cls, text: str) -> Self:
        """In the one language that it is written in."""
        return cls(zh=text) if CHINESE.search(text) else cls(en=text)

    def __str__(self) -> str:
        return (self.zh or self.en) if (get_language() or "").startswith("zh") else (self.en or self.zh)

    def __bool__(self) -> bool:
        return bool(self.zh or self.en)


@dataclass(frozen=True)
class Option:
    key: str
    label: Words


@dataclass(frozen=True)
class Condition:
    """Ask only if the earlier choice or multiple choice `question` has one of these `options`."""

    question: str
    options: tuple[str, ...]

    def holds(self, answers: Mapping[str, Any]) -> bool:
        answer = answers.get(self.question)
        return any(each in self.options for each in (answer if isinstance(answer, list) else [answer]))


@dataclass(frozen=True)
class Question:
    key: str  # Never changes and holds no full stop: answers to one key are compared across rounds.
    kind: Kind
    label: Words
    help: Words = Words()
    required: bool = False
    options: tuple[Option, ...] = ()
    # Both bound a number or scale. `maximum` also bounds a text's length, and how many members or files.
    minimum: float | None = None
    maximum: float | None = None
    whole: bool = False
    condition: Condition | None = None
    for_models: bool = False
    mark: Mark | None = None

    @property
    def steps(self) -> range:
        """A scale's points: 1 to 5 unless it says otherwise."""
        first = 1 if self.minimum is None else int(self.minimum)
        return range(first, (5 if self.maximum is None else int(self.maximum)) + 1)

    @property
    def most(self) -> int:
        """How many characters, members or files it takes."""
        usual, ceiling = SIZES.get(self.kind, SIZES[Kind.TEXT])
        return min(int(self.maximum or usual), ceiling)

    def is_asked(self, answers: Mapping[str, Any]) -> bool:
        return self.condition is None or self.condition.holds(answers)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        condition = data["condition"]
        typed = {
            "kind": Kind(data["kind"]),
            "label": Words(**data["label"]),
            "help": Words(**data["help"]),
            "options": tuple(Option(each["key"], Words(**each["label"])) for each in data["options"]),
            "condition": condition and Condition(condition["question"], tuple(condition["options"])),
            "mark": data["mark"] and Mark(data["mark"]),
        }
        return cls(**{**data, **typed})


@dataclass(frozen=True)
class Section:
    key: str
    title: Words
    questions: tuple[Question, ...] = ()


@dataclass(frozen=True)
class Form:
    sections: tuple[Section, ...] = ()

    @cached_property
    def questions(self) -> dict[str, Question]:
        """By key, in the order in which they are asked."""
        return {question.key: question for section in self.sections for question in section.questions}

    def marked(self, mark: Mark) -> list[Question]:
        return [question for question in self.questions.values() if question.mark == mark]

    def of_kind(self, kind: Kind) -> list[Question]:
        return [question for question in self.questions.values() if question.kind == kind]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            tuple(
                Section(
                    each["key"], Words(**each["title"]), tuple(map(Question.from_json, each["questions"]))
                )
                for each in data["sections"]
            )
        )


def options(*rows: tuple[str, str, str]) -> tuple[Option, ...]:
    """Options from rows of key, Chinese and English."""
    return tuple(Option(key, Words(zh, en)) for key, zh, en in rows)
