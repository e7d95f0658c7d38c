"""The editor's changes. Each applies to the latest form, so that two editors can work on it at once."""

import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from django.db import transaction
from django.utils.translation import gettext

from apps.accounts.access import require
from apps.accounts.digests import digest
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Round
from apps.campus.rounds import require_open
from apps.questionnaires.definition import Form, Question, Section, Words
from apps.questionnaires.versions import hold_form, save_form, starting_form

Change = Callable[[Form], Form]


@dataclass(frozen=True)
class Place:
    section: str
    after: str = ""  # A question's key, or nothing for the start of the section.


def new_key() -> str:
    """Random, so that nothing new ever takes over the answers of something removed."""
    return "k" + secrets.token_hex(5)


def stamp(part: Question | Words) -> str:
    """What an editor's page carries, to show that nobody has changed that part since."""
    return digest(asdict(part))


@transaction.atomic
def edit(actor: User, round: Round, change: Change) -> None:
    require(actor, Role.OFFICE)
    hold_form(round)
    require_open(round)
    save_form(actor, round, change(starting_form(round)))


def put_question(question: Question, place: Place | None, seen: str | None) -> Change:
    """`seen` is None for a new question, and `place` for one that stays where it is."""

    def change(form: Form) -> Form:
        if seen is not None:
            _require_seen(_question(form, question.key), seen)
        return _placed(form, question, place or _place_of(form, question.key))

    return change


def remove_question(key: str, seen: str) -> Change:
    def change(form: Form) -> Form:
        _require_seen(_question(form, key), seen)
        return _without(form, key)

    return change


def switch(key: str, for_models: bool) -> Change:
    def change(form: Form) -> Form:
        return _placed(form, replace(_question(form, key), for_models=for_models), _place_of(form, key))

    return change


def move_question(key: str, step: int) -> Change:
    """Up or down by one, which at the edge of a section leads into the next."""

    def change(form: Form) -> Form:
        question = _question(form, key)
        places = [
            Place(section.key, after)
            for section in _without(form, key).sections
            for after in ("", *(each.key for each in section.questions))
        ]
        at = places.index(_place_of(form, key)) + step
        return _placed(form, question, places[at]) if 0 <= at < len(places) else form

    return change


def put_section(key: str, title: Words, seen: str | None) -> Change:
    def change(form: Form) -> Form:
        if seen is None:
            return Form((*(each for each in form.sections if each.key != key), Section(key, title)))
        _require_seen(_section(form, key).title, seen)
        return _with(form, replace(_section(form, key), title=title))

    return change


def remove_section(key: str) -> Change:
    def change(form: Form) -> Form:
        if _section(form, key).questions:
            raise Refusal(gettext("Move or remove this section's questions first."))
        return Form(tuple(each for each in form.sections if each.key != key))

    return change


def move_section(key: str, step: int) -> Change:
    def change(form: Form) -> Form:
        sections = list(form.sections)
        at = sections.index(_section(form, key))
        sections.insert(max(0, at + step), sections.pop(at))
        return Form(tuple(sections))

    return change


def _changed() -> Refusal:
    return Refusal(gettext("Someone else has just changed this part of the form. Open it again to see how."))


def _require_seen(part: Question | Words, seen: str) -> None:
    if stamp(part) != seen:
        raise _changed()


def _question(form: Form, key: str) -> Question:
    if key not in form.questions:
        raise _changed()
    return form.questions[key]


def _section(form: Form, key: str) -> Section:
    if found := next((each for each in form.sections if each.key == key), None):
        return found
    raise _changed()


def _place_of(form: Form, key: str) -> Place:
    for section in form.sections:
        keys = ["", *(each.key for each in section.questions)]
        if key in keys:
            return Place(section.key, keys[keys.index(key) - 1])
    raise _changed()


def _with(form: Form, section: Section) -> Form:
    return Form(tuple(section if each.key == section.key else each for each in form.sections))


def _without(form: Form, key: str) -> Form:
    return Form(
        tuple(
            replace(section, questions=tuple(each for each in section.questions if each.key != key))
            for section in form.sections
        )
    )


def _placed(form: Form, question: Question, place: Place) -> Form:
    form = _without(form, question.key)
    section = _section(form, place.section)
    keys = ["", *(each.key for each in section.questions)]
    if place.after not in keys:
        raise _changed()
    at = keys.index(place.after)
    return _with(
        form, replace(section, questions=(*section.questions[:at], question, *section.questions[at:]))
    )
