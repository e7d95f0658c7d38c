"""How survey tools and people spell headings and answers."""

import re

from apps.tables.cleaning import Unreadable, decimal, narrow

JOINER = "┋"
_NUMBERING = re.compile(
    r"^\*?\s*([qQ]\d{1,3}[\s、.:：_)）]+|第\d+题[:：、.]?|\d{1,3}(、|[.．:：)）](?!\d)))\s*"
)
_KIND_HINT = re.compile(r"[\[【(（](可多选|[单多]选题?|填空题?|量表题?|必填|选填)[\]】)）]")
_POLITE = re.compile(r"^(请问|请(填写|输入|选择))?([您你]的?)?|^(whatis|please(enter|select))?your")
_FILLED_IN = re.compile("〖.*?〗")
_UNIT = re.compile(r"(口人|[人口个岁位名间]|平方米|平米|m2|元?/[年月]|yuan)$")
_ROUGHLY = re.compile("^(大?约|about)|左右$")
_FACTORS = {"万": 10_000, "w": 10_000, "千": 1000, "k": 1000}
_NONE = re.compile(
    "无|没有|否|no|none(of.*)?|notapplicable|(以上|上述).{0,4}[不无没非].*|[都均皆]?不(是|属于.*|符合.*|适用)|"
    "[非无]特殊.*|普通(家庭|学生)?"
)
YES = frozenset({"是", "有", "yes", "y", "true", "1", "1.0", "√", "✓", "选中", "checked"})
NO = frozenset({"否", "无", "没有", "不是", "no", "none", "n", "false", "0", "0.0", "未选中", "unchecked"})


def plain(text: str) -> str:
    return "".join(narrow(text).casefold().split())


def says_none(text: str) -> bool:
    return bool(_NONE.fullmatch(plain(option_text(text))))


def title(heading: str) -> str:
    """A heading as a question's wording."""
    bare = _KIND_HINT.sub("", _NUMBERING.sub("", heading)).strip(" *:：")
    return bare if any(map(str.isalpha, bare)) else heading


def plain_title(heading: str) -> str:
    bare = _POLITE.sub("", re.sub(r"[_?:*]", "", plain(title(heading))))
    return bare.removesuffix("是").replace("号码", "号")


def option_text(cell: str) -> str:
    """Without its letter, or what was typed beside "other"."""
    return re.sub(r"^[A-Z][.、．]\s*(?![A-Z]\.)(?=.)", "", _FILLED_IN.sub("", cell)).strip()


def number(cell: str) -> float | None:
    digits = _UNIT.sub("", _ROUGHLY.sub("", narrow(cell).lower())).removesuffix("元")
    try:
        value = decimal(digits[:-1]) * _FACTORS[digits[-1]] if digits[-1:] in _FACTORS else decimal(digits)
    except Unreadable:
        return None
    if abs(value) >= 10**15:
        return None
    return int(value) if value == int(value) else float(value)
