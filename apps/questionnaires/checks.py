"""Answers that cannot all be true. They are pointed out, and never stop an application."""

import re
import unicodedata
from collections.abc import Iterator

from django.utils.translation import gettext

from apps.campus.national_ids import is_national_id
from apps.questionnaires import household
from apps.questionnaires.definition import Answers, Form, Mark

Found = Iterator[tuple[str, str]]

# Incomes are given in round figures, so their sum may pass the total by a little.
ROUNDING = 1.05
CHILDREN = ("children_preschool", "children_compulsory", "children_high_school", "children_university")


def contradictions(form: Form, answers: Answers) -> dict[str, str]:
    """A message, in the active language, by the key of the question to look at. None quotes an answer."""
    return {
        key: message
        for check in (_size, _income, _parents, _identity)
        for key, message in check(form, answers)
        if key in form.questions
    }


def _size(form: Form, answers: Answers) -> Found:
    for key, size in household.marked_numbers(form, answers, Mark.FAMILY_SIZE).items():
        parts = household.marked_numbers(form, answers, Mark.FAMILY_PART)
        if sum(parts.get(stage, 0) for stage in CHILDREN) > size:
            yield key, gettext("There are more children than people in the family.")
        if len(household.members(form, answers)) >= size > 0:
            yield key, gettext("The members listed, with the student, are more people than this.")
        for part, count in parts.items():
            if count > size:
                yield part, gettext("This is more people than there are in the family.")


def _income(form: Form, answers: Answers) -> Found:
    for key, income in household.marked_numbers(form, answers, Mark.INCOME).items():
        if (household.members_income(form, answers) or 0) > income * ROUNDING:
            yield key, gettext("The members' incomes add up to more than this.")
        elif 0 < income < 100:
            yield key, gettext("This is under 100 yuan for a whole year. Was it meant in tens of thousands?")


def _parents(form: Form, answers: Answers) -> Found:
    relations = {member.get("relation") for member in household.members(form, answers)}
    family_type = answers.get("family_type")
    if family_type == "orphan" and relations & {"father", "mother"}:
        yield "family_type", gettext("A parent is listed among the members of the household.")
    if family_type == "both_parents" and "orphan" in household.special_groups(form, answers):
        yield "family_type", gettext("“Orphan” is ticked among the special groups.")


def _identity(form: Form, answers: Answers) -> Found:
    for question in form.marked(Mark.NATIONAL_ID):
        number = str(answers.get(question.key))
        if not is_national_id(number):
            continue
        if answers.get("sex") == ("female" if int(number[16]) % 2 else "male"):
            yield "sex", gettext("This does not match the national ID number.")
        typed = unicodedata.normalize("NFKC", str(answers.get("birth_month")))
        born = re.match(r"(\d{4})\D*(\d{1,2})", typed)
        if born and f"{born[1]}{born[2]:0>2}" != number[6:12]:
            yield "birth_month", gettext("This does not match the national ID number.")
