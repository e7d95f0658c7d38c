"""A first mapping from a template's headings, for the office to check."""

import re
from collections.abc import Mapping

from apps.outcomes.paperwork.sources import Source
from apps.tables.cleaning import narrow

# The usual headings that differ from a source's own label.
KNOWN = {
    "row": "序号|编号|no",
    "national_id": "(学生)?(公民|居民)?身份证件?号码?",
    "name": "学生姓名",
    "college": "院系(名称)?|所在(学院|院系)",
    "major": "专业名称",
    "class": "班级名称",
    "entry_year": "年级",
    "level": "(认定|困难|困难认定)(等级|级别|档次|结果)|level",
    "per_head": "(家庭)?人均年?收入",
    "answer.phone": "联系电话|手机号",
    "answer.family_size": "家庭人口数",
    "answer.address": "家庭(住址|地址)",
    "answer.household_type": "户[籍口](性质|类型)",
    "answer.special_groups.subsistence": "是否(城乡)?低保(家庭|户|学生)?",
    "answer.special_groups.lifted_from_poverty": "是否(脱贫|原?建档立卡)(家庭|户|学生)?",
    **{
        f"stage.{number}.{part}": f"({who})(认定|审核|评议)?({what})"
        for number, who in enumerate(("班级(评议小组)?|评议小组", "院系|学院", "学校|资助中心"), start=1)
        for part, what in {"level": "等级|级别|档次|结果", "comment": "意见|理由|原因"}.items()
    },
}
LIMIT = re.compile(
    r"(?:不超过|不多于|最多|限)\s*(\d{1,4})\s*个?汉?字|(\d{1,4})\s*个?汉?字符?以?内|(\d{1,4}) char"
)


def source_for(heading: str, sources: Mapping[str, Source]) -> str:
    plain = _plain(heading)
    for key, source in sources.items():
        option = f"是否{_plain(source.label.rpartition(' · ')[2])}" if key.count(".") == 2 else None
        if plain in (_plain(source.label), option) or (key in KNOWN and re.fullmatch(KNOWN[key], plain)):
            return key
    return ""


def limit_in(heading: str) -> int | None:
    found = LIMIT.search(narrow(heading))
    return (int(found[found.lastindex or 1]) or None) if found else None


def _plain(heading: str) -> str:
    return re.sub(r"\(.*?\)|[\W_]", "", narrow(heading)).casefold()
