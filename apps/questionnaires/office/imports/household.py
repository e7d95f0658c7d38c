"""Household members, who come as numbered columns: 成员1姓名, 成员1年龄, Member 2 relation."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from apps.campus.imports.words import vocabulary
from apps.questionnaires.definition import Form, Kind, Option, Words
from apps.questionnaires.members import MEMBER
from apps.questionnaires.office.imports.columns import Column
from apps.questionnaires.office.imports.matching import Match
from apps.questionnaires.office.imports.spelling import plain, says_none

_NUMERALS = "一二三四五六七八九"
_HEADING = re.compile(rf".*(?:成员|member)\W*(\d\d?|[{_NUMERALS}])\W*(?:的|'s)?(.+?)")
_DETAILS = {
    "name": "姓名|(full)?name",
    "age": "年龄|age",
    "relation": "(与(学生|本人)的?)?关系|称谓|relation(ship)?(to(you|student))?",
    "workplace": "(工作|学习|或)*单位|workorschool|workplace|employer",
    "occupation": "职业|occupation|job",
    "income": "年收入|(yearly|annual)income",
    "health": "(健康|身体)(状况|情况)?|health",
}
_STUDENT = Option("student", Words("本人"))  # Often listed, but not one of the members.
_WORDS = {
    "relation": vocabulary(
        {
            "father": "父 爸爸 父子 父女 继父 养父 dad",
            "mother": "母 妈妈 母子 母女 继母 养母 mum mom",
            "sibling": "哥哥 姐姐 弟弟 妹妹 兄弟 兄妹 姐弟 姐妹 兄 姐 弟 妹 brother sister",
            "grandparent": "爷爷 奶奶 外公 外婆 姥爷 姥姥 祖父 祖母 外祖父 外祖母 祖孙 "
            "grandfather grandmother",
            "spouse": "丈夫 妻子 夫妻 husband wife",
            "child": "儿子 女儿 son daughter",
            "other": "叔叔 伯父 伯伯 姑姑 姑妈 舅舅 姨妈 阿姨 uncle aunt cousin",
            _STUDENT.key: "自己 self me myself",
        }
    ),
    "health": vocabulary(
        {"good": "良好 好 正常 healthy", "chronic": "慢性病 体弱 体弱多病", "serious": "重病 大病"}
    ),
}


@dataclass(frozen=True)
class Household(Match):
    """The members question. Its column's cells are the rows' places, and `parts` hold what they say."""

    parts: Sequence[Sequence[Match]]  # For each member, their details.

    @cached_property
    def answers(self) -> dict[str, Any]:
        return {cell: self._members(int(cell)) for cell in self.column.counts}

    @property
    def cell_matches(self) -> list[Match]:
        return [detail for part in self.parts for detail in part]

    def _members(self, at: int) -> list[dict[str, Any]]:
        members = []
        for part in self.parts:
            given = {each.question.key: each.answers.get(each.column.cells[at]) for each in part}
            if given.get("relation") != _STUDENT.key:
                members.append({key: answer for key, answer in given.items() if answer is not None})
        # A spare place is often filled with 无 and 0.
        return [member for member in members if any(member.values())]


def household_in(form: Form, columns: Sequence[Column]) -> tuple[Household | None, list[Column]]:
    """The members, if both the form and the file have them, and the file's other columns."""
    questions = form.of_kind(Kind.MEMBERS)
    parts: dict[int, dict[str, Match]] = defaultdict(dict)
    others = []
    for column in columns:
        place, detail = _detail(column) if questions else (0, None)
        if detail is None or parts[place].setdefault(detail.question.key, detail) is not detail:
            others.append(column)
    # Alone, 家庭成员一年收入 is more likely the whole family's income for one year.
    if sum(map(len, parts.values())) < 2:
        return None, list(columns)
    members = [list(parts[place].values()) for place in sorted(parts)]
    first = members[0][0].column
    places = Column(first.heading, [str(at) for at in range(len(first.cells))])
    return Household(places, questions[0], members), others


def _detail(column: Column) -> tuple[int, Match | None]:
    """Which member a column is about, and what it says of them."""
    found = _HEADING.fullmatch(plain(column.heading))
    wording = re.sub(r"\((元|岁|yuan|学习)\)|[\W_]", "", found[2]) if found else ""
    question = next((each for each in MEMBER if re.fullmatch(_DETAILS[each.key], wording)), None)
    if not (found and question):
        return 0, None
    if question.key == "relation":
        question = replace(question, options=(*question.options, _STUDENT))
    words, is_number = _WORDS.get(question.key, {}), question.kind == Kind.NUMBER
    worded = {
        cell: words.get(plain(cell), cell) for cell in column.counts if is_number or not says_none(cell)
    }
    cells = [worded.get(cell, "") for cell in column.cells]
    place = _NUMERALS.index(found[1]) + 1 if found[1] in _NUMERALS else int(found[1])
    return place, Match(replace(column, cells=cells), replace(question, label=Words(column.title)))
