"""One answer, from what was typed to what is stored, and back."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from apps.campus.national_ids import is_national_id
from apps.questionnaires.definition import Kind, Mark, Question
from apps.questionnaires.identity import is_phone

NUMBER = re.compile(r"(-?(?:[0-9]{1,15}|[0-9]{1,3}(?:,[0-9]{3}){1,4})(?:\.[0-9]{1,15})?) ?(万?)元?")


def choices(question: Question) -> dict[str, str]:
    """What can be picked, by the value that a page sends for it."""
    if question.kind == Kind.SCALE:
        return {str(step): str(step) for step in question.steps}
    return {option.key: str(option.label) for option in question.options}


def cleaned(question: Question, typed: list[str]) -> Any:
    """The answer, or None if there is none. An option that the form no longer offers is no answer."""
    if question.kind in (Kind.TEXT, Kind.NUMBER):
        text = typed[0].replace("\r\n", "\n").strip() if typed else ""
        clean = _text if question.kind == Kind.TEXT else _number
        return clean(question, text) if text else None
    picked = [key for key in choices(question) if key in typed]
    if not picked or question.kind == Kind.MULTIPLE:
        return picked or None
    return int(picked[0]) if question.kind == Kind.SCALE else picked[0]


def as_typed(answer: Any) -> list[str]:
    if isinstance(answer, list):
        return [str(each) for each in answer]
    return [f"{Decimal(str(answer)).normalize():f}" if isinstance(answer, int | float) else str(answer)]


def figure(number: float) -> str:
    return f"{number:,.2f}".rstrip("0").rstrip(".")


def _text(question: Question, text: str) -> str:
    if question.mark in (Mark.NATIONAL_ID, Mark.PHONE):
        text = re.sub(r"[\s()-]", "", unicodedata.normalize("NFKC", text)).upper()
    if question.mark == Mark.NATIONAL_ID and len(text) != 18:
        message = gettext("A national ID number has 18 characters. This has %(count)s.")
        raise ValidationError(message % {"count": len(text)})
    if question.mark == Mark.NATIONAL_ID and not is_national_id(text):
        raise ValidationError(gettext("A digit is wrong. Compare this with the identity card."))
    if question.mark == Mark.PHONE:
        text = text.removeprefix("+86")
        if not is_phone(text):
            raise ValidationError(gettext("Give a mobile's 11 digits, or a landline with its area code."))
    if len(text) > question.most:
        message = gettext("Use at most %(most)s characters. This has %(count)s.")
        raise ValidationError(message % {"most": question.most, "count": len(text)})
    return text


def _number(question: Question, text: str) -> float:
    # NFKC turns the full-width digits and commas of a Chinese keyboard into plain ones.
    match = NUMBER.fullmatch(unicodedata.normalize("NFKC", text).replace("。", "."))
    if not match:
        raise ValidationError(gettext("Write this in digits."))
    number = Decimal(match[1].replace(",", "")) * (10_000 if match[2] else 1)
    is_whole = number == int(number)
    value = int(number) if is_whole else float(number)
    if question.whole and not is_whole:
        raise ValidationError(gettext("Give a whole number."))
    if question.minimum is not None and value < question.minimum:
        raise ValidationError(
            gettext("This cannot be under %(limit)s.") % {"limit": figure(question.minimum)}
        )
    if question.maximum is not None and value > question.maximum:
        raise ValidationError(gettext("This cannot be over %(limit)s.") % {"limit": figure(question.maximum)})
    return value
