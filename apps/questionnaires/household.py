"""Figures that follow from the answers."""

from typing import Any

from apps.questionnaires.definition import Answers, Form, Kind, Mark


def members(form: Form, answers: Answers) -> list[dict[str, Any]]:
    return [member for question in form.of_kind(Kind.MEMBERS) for member in answers.get(question.key, [])]


def marked_numbers(form: Form, answers: Answers, mark: Mark) -> dict[str, float]:
    given = {question.key: answers.get(question.key) for question in form.marked(mark)}
    return {key: value for key, value in given.items() if isinstance(value, int | float)}


def members_income(form: Form, answers: Answers) -> float | None:
    incomes = [member["income"] for member in members(form, answers) if "income" in member]
    return sum(incomes) if incomes else None


def family_size(form: Form, answers: Answers) -> float | None:
    """As declared, else the listed members and the student."""
    listed = len(members(form, answers))
    declared = marked_numbers(form, answers, Mark.FAMILY_SIZE).values()
    return next(iter(declared), listed + 1 if listed else None)


def income_per_head(form: Form, answers: Answers) -> float | None:
    """Yuan a year: the declared family income, else the members' incomes, over the family's size."""
    declared = marked_numbers(form, answers, Mark.INCOME).values()
    income, size = next(iter(declared), members_income(form, answers)), family_size(form, answers)
    return round(income / size, 2) if income is not None and size else None


def special_groups(form: Form, answers: Answers) -> list[str]:
    """The keys of the special groups that were ticked."""
    ticked = (answers.get(question.key) for question in form.marked(Mark.SPECIAL_GROUPS))
    return [key for keys in ticked if isinstance(keys, list) for key in keys]
