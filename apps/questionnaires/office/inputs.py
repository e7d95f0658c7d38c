"""From a sheet's answers to what models may use."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from apps.questionnaires import household
from apps.questionnaires.definition import Answers, Form, Kind, Mark, Question, Section, Words

Inputs = dict[str, float | str | list[str]]

INCOME_PER_HEAD = "family.income_per_head"
# No question's key has a full stop, so these never clash with one.
DERIVED = {
    INCOME_PER_HEAD: Words("家庭人均年收入（元）", "Yearly income per head (yuan)"),
    "members.count": Words("所填家庭成员人数", "Household members listed"),
    "members.earning": Words("有收入的家庭成员人数", "Household members with an income"),
    "members.income": Words("家庭成员年收入合计（元）", "Household members' yearly income (yuan)"),
    "members.unwell": Words("患病或残疾的家庭成员人数", "Household members who are ill or disabled"),
    "members.children": Words("未满 18 岁的家庭成员人数", "Household members under 18"),
    "members.elderly": Words("60 岁及以上的家庭成员人数", "Household members aged 60 or more"),
}
_READERS: dict[Kind, Callable[[Any], Any]] = {
    Kind.CHOICE: str,
    Kind.MULTIPLE: list,
    Kind.NUMBER: float,
    Kind.SCALE: float,
    Kind.TEXT: str,
    Kind.ATTACHMENT: lambda files: float(len(files)),
}


def form_of(questions: Iterable[Question]) -> Form:
    return Form((Section("all", Words(), tuple(questions)),))


def ever_asked(forms: Iterable[Form]) -> Form:
    """Every question and option of these forms, given latest first, in its latest wording."""
    questions: dict[str, Question] = {}
    for form in forms:
        for key, question in form.questions.items():
            latest = questions.setdefault(key, question)
            kept = {option.key for option in latest.options}
            if dropped := tuple(option for option in question.options if option.key not in kept):
                questions[key] = replace(latest, options=latest.options + dropped)
    return form_of(questions.values())


class InputReader:
    """Reads sheets of any version by this form's switches. A figure needs its sources switched on."""

    def __init__(self, form: Form) -> None:
        used = [question for question in form.questions.values() if question.for_models]
        self._readers = {each.key: _READERS[each.kind] for each in used if each.kind in _READERS}
        self._household = form_of(each for each in used if each.mark or each.kind == Kind.MEMBERS)
        self.questions = {each.key: each for each in used if each.key in self._readers}
        self.questions |= {key: Question(key, Kind.NUMBER, DERIVED[key]) for key in self._derived_keys()}

    def __call__(self, answers: Answers) -> Inputs:
        readers = self._readers
        inputs = {key: readers[key](answer) for key, answer in answers.items() if key in readers}
        if self._household.questions:
            inputs |= {key: float(each) for key, each in self._derived(answers).items() if each is not None}
        return inputs

    def _derived_keys(self) -> list[str]:
        if self._household.of_kind(Kind.MEMBERS):
            return list(DERIVED)
        has_sources = self._household.marked(Mark.INCOME) and self._household.marked(Mark.FAMILY_SIZE)
        return [INCOME_PER_HEAD] if has_sources else []

    def _derived(self, answers: Answers) -> dict[str, float | None]:
        members = household.members(self._household, answers)

        def count(key: str, holds: Callable[[Any], bool]) -> int | None:
            given = [member[key] for member in members if key in member]
            return sum(map(holds, given)) if given else None

        return {
            INCOME_PER_HEAD: household.income_per_head(self._household, answers),
            "members.count": len(members) or None,
            "members.earning": count("income", lambda income: income > 0),
            "members.income": household.members_income(self._household, answers),
            "members.unwell": count("health", lambda health: health != "good"),
            "members.children": count("age", lambda age: age < 18),
            "members.elderly": count("age", lambda age: age >= 60),
        }


def in_words(question: Question, value: Any) -> str:
    if isinstance(value, int | float):
        return f"{value:,.2f}".rstrip("0").rstrip(".")
    labels = {option.key: str(option.label) for option in question.options}
    keys = value if isinstance(value, list | tuple) else [value]
    return str(Words("、", "; ")).join(labels.get(key, str(key)) for key in keys)
