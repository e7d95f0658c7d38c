"""What a template's column can be filled with. Flags, estimates and card figures are not on offer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext

from apps.campus.models import Round, Sex
from apps.outcomes.paperwork.records import Record
from apps.questionnaires import household
from apps.questionnaires.applying.values import choices
from apps.questionnaires.definition import Kind, Question
from apps.questionnaires.members import MEMBER
from apps.questionnaires.versions import starting_form
from apps.review.models import Stage
from apps.review.stages import stages_of

MEMBERS = 8


@dataclass(frozen=True)
class Source:
    group: str
    label: str
    # Text, a number, a list of texts, or None.
    read: Callable[[Record], Any]
    # Every value that it can have, where they are few.
    values: tuple[str, ...] = ()
    # Only prose may be cut to fit: part of a number or a name would be a wrong one.
    is_prose: bool = False


def sources(round: Round) -> dict[str, Source]:
    """By a key that stays the same from round to round, in the active language."""
    levels = (gettext("Not recognised"), *map(str, round.levels.all()))
    found = dict(_student(levels))
    for stage in stages_of(round):
        found |= _stage(stage, levels)
    # A question that the form has since dropped was still answered by those who applied before.
    forms = [starting_form(round), *(version.form for version in round.form_versions.all())]
    for question in (question for form in forms for question in form.questions.values()):
        for key, source in _question(question):
            found.setdefault(key, source)
    return found | dict(_members())


def _student(levels: tuple[str, ...]) -> Iterator[tuple[str, Source]]:
    of = partial(Source, gettext("Student"))
    yield "row", of(gettext("Row number"), lambda record: record.number)
    yield "national_id", of(gettext("National ID"), lambda record: record.national_id)
    yield "name", of(gettext("Name"), lambda record: record.enrolment.student.name)
    yield "number", of(gettext("Student number"), lambda record: record.enrolment.student.number)
    sexes = tuple(map(str, Sex.labels))
    yield "sex", of(gettext("Sex"), lambda record: record.enrolment.student.get_sex_display(), sexes)
    yield "college", of(gettext("College"), lambda record: record.enrolment.college)
    yield "major", of(gettext("Major"), lambda record: record.enrolment.major)
    yield "class", of(gettext("Class"), lambda record: record.enrolment.school_class)
    yield "entry_year", of(gettext("Year of entry"), lambda record: record.enrolment.entry_year)
    yield "round", of(gettext("Round"), lambda record: record.enrolment.round.name)
    yield "level", of(gettext("Final level"), lambda record: record.level, levels)
    yield (
        "submitted",
        of(gettext("Date of application"), lambda r: _day(r.application and r.application.submitted_at)),
    )
    per_head = gettext("Yearly income per head (yuan)")
    yield "per_head", of(per_head, lambda record: household.income_per_head(record.form, record.answers))


def _stage(stage: Stage, levels: tuple[str, ...]) -> dict[str, Source]:
    def of(label: str, read: Callable[[Any], Any], **more: Any) -> Source:
        def from_record(record: Record) -> Any:
            decision = record.decisions.get(stage.number)
            return decision and read(decision)

        return Source(gettext("Review"), f"{stage} · {label}", from_record, **more)

    return {
        f"stage.{stage.number}.level": of(gettext("Level"), str, values=levels),
        f"stage.{stage.number}.comment": of(gettext("Comment"), lambda each: each.reason, is_prose=True),
        f"stage.{stage.number}.by": of(gettext("Reviewer"), lambda each: each.actor),
        f"stage.{stage.number}.day": of(gettext("Date"), lambda each: _day(each.at)),
    }


def _question(question: Question) -> Iterator[tuple[str, Source]]:
    if question.kind in (Kind.MEMBERS, Kind.ATTACHMENT):
        return
    key, group, yes_no = question.key, gettext("Application"), (gettext("No"), gettext("Yes"))
    yield (
        f"answer.{key}",
        _answer(group, str(question.label), question, lambda record: record.answers.get(key)),
    )

    def ticked(option: str, record: Record) -> str | None:
        return yes_no[option in record.answers.get(key, [])] if record.application else None

    for option in question.options if question.kind == Kind.MULTIPLE else ():
        label = f"{question.label} · {option.label}"
        yield f"answer.{key}.{option.key}", Source(group, label, partial(ticked, option.key), yes_no)


def _members() -> Iterator[tuple[str, Source]]:
    def read(at: int, part: str, record: Record) -> Any:
        return record.members[at].get(part) if at < len(record.members) else None

    for at in range(MEMBERS):
        who = gettext("Household member %(number)s") % {"number": at + 1}
        for part in MEMBER:
            source = _answer(who, f"{who} · {part.label}", part, partial(read, at, part.key))
            yield f"member.{at + 1}.{part.key}", source


def _answer(group: str, label: str, question: Question, read: Callable[[Record], Any]) -> Source:
    if not question.options:
        return Source(group, label, read, is_prose=not question.mark and question.most >= 100)
    labels = choices(question)

    def in_words(record: Record) -> list[str]:
        answer = read(record)
        keys = [] if answer is None else answer if isinstance(answer, list) else [answer]
        # An option that has since been removed is named by the form that offered it.
        asked = record.form.questions.get(question.key, question)
        return [labels.get(key) or choices(asked).get(key, str(key)) for key in keys]

    return Source(group, label, in_words, tuple(labels.values()))


def _day(moment: Any) -> str | None:
    return timezone.localdate(moment).isoformat() if moment else None
