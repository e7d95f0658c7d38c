"""Recognising, from its wording or its answers, a question that models should not use."""

import re
from collections import Counter
from collections.abc import Callable, Collection

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from apps.questionnaires.definition import Kind, Question
from apps.tables.cleaning import narrow


class Concern(TextChoices):
    SEX = "sex", _("sex")
    ETHNICITY = "ethnicity", _("ethnicity")
    RELIGION = "religion", _("religion or politics")
    GRADES = "grades", _("grades")
    LEVEL = "level", _("the level itself")
    IDENTITY = "identity", _("identity")
    FREE_TEXT = "free_text", _("free text")


def _pattern(anywhere: str, words: str) -> re.Pattern[str]:
    return re.compile(rf"{anywhere}|(?<![^\W\d一-鿿])({words})(?![^\W\d一-鿿])")


_HEADINGS = {
    Concern.SEX: _pattern(
        "性别|性別|男女|男生|女生|性取向|성별|^xb$",
        "sex|sexo|sexe|sexual|gender|g[eé]nero|geschlecht|male|female|pronouns?|xingbie",
    ),
    Concern.ETHNICITY: _pattern(
        "民族|族别|族裔|种族|種族|汉族|国籍|^mz$",
        r"ethni\w*|[eé]tni\w*|race|racial|raza|ra[cç]a|nationality|minority|caste|tribe|indigenous|minzu",
    ),
    Concern.RELIGION: _pattern(
        "宗教|信仰|信教|清真|政治面貌|党员|^zzmm$",
        r"religi\w*|faith|halal|muslim|church|zongjiao|political",
    ),
    Concern.GRADES: _pattern(
        "成绩|成績|绩点|績點|学分|排名|名次|挂科|不及格|补考|综测|综合测评|分数|总分|均分|得分|^cj$",
        r"c?gpa|grades?|scores?|marks|rank|ranking|exams?|notas?|promedio|calificaci\w*|chengji",
    ),
    Concern.LEVEL: _pattern(
        "(困难|困難|贫困|貧困|资助|助学金)(生)?(等级|等級|级别|程度|档次|档位|类别|类型)|认定|認定|评议|评定|"
        "贫困生|困难生|困难学生|助学金|[获受][得过到]*(国家|学校)?资助|受助|^(等级|档次|level|tier|nivel|y|outcome|result)$",
        "(hardship|poverty|need|aid|committee|grant|suggested) (level|tier|status|category|class)|"
        "level of (hardship|poverty|need)|target|label|recogni[sz]ed|(is )?listed|is poor|pobreza|"
        "receive[ds]? (financial |student )?aid",
    ),
    Concern.IDENTITY: _pattern(
        "姓名|名字|身份证|身分證|证件|护照|学号|考生号|卡号|账号|帐号|手机|电话|联系|邮箱|微信|地址|住址|邮编|邮政|"
        "籍贯|出生|生日|宿舍|寝室|签名|班级|^(所在)?(学院|院系|专业|年级)$|^(xm|sfzh?)$",
        r"\w*name|nombre|apellidos?|id|passport|c[eé]dula|ssn|e ?mail|(tele)?phone|mobile|tel|tel[eé]fono|"
        r"address|postcode|zip|birth\w*|dob|wechat|qq|ip|account|signature|^(college|class|major)$",
    ),
    Concern.FREE_TEXT: _pattern(
        "备注|備註|理由|陈述|描述|简述|详述|说明|意见|建议|留言",
        "comments?|remarks?|notes?|describe|explain|statement|feedback|observaciones",
    ),
}
_VALUES = {
    Concern.SEX: re.compile(
        "[男女][性生]?|[mfw]|(fe)?male|(wo)?man|boy|girl|hombre|mujer|masculin[oe]?|f[eé]m[ei]nin[oe]?"
    ),
    Concern.ETHNICITY: re.compile(
        r"\w{1,6}族|汉|han|hui|uyghur|tibetan|zhuang|manchu|mongol|white|black|asian|hispanic|latino|"
        r"caucasian|african american|mestizo|ind[ií]gena"
    ),
    Concern.RELIGION: re.compile(
        r"(佛|道|基督|天主|伊斯兰|回)教|无宗教信仰|不信教|群众|(共青)?团员|(中共)?(预备)?党员|"
        r"(buddh|christian|cat[hó]|muslim|islam|hindu|jew|tao|atheis|protestant)\w*"
    ),
    Concern.GRADES: re.compile("不?及格|优秀|良好|中等|pass|fail|merit|distinction"),
    Concern.LEVEL: re.compile(
        r"(家庭经济)?(特别|特殊|比较|一般|不)?(困难|贫困)|特困|一般|[一二三]档|(some |severe |no )?hardship"
    ),
}
# Health is also 良好, and many things are 一般, so these need a word that settles it.
_TELLING = {Concern.GRADES: "及格|优秀|fail|merit", Concern.LEVEL: "困|档|hardship"}
_IDENTIFIER = re.compile(r".*(\d{11}|\d{3}[ -]\d{3,4}[ -]\d{4}).*|\d\.\d+e\+1\d|\S+@\S+\.\w+|(\d+\.){3}\d+.*")
_YES_NO_OR_COUNT = re.compile(r"yes|no|[yn]|s[ií]|true|false|[是否有无]|没有|\d(\.0)?")
_FRACTION = re.compile(r"-?\d{1,9}\.\d+")


def concern_in_wording(wording: str) -> Concern | None:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]", " ", narrow(wording)).casefold().strip(" :?*")
    return next((concern for concern, pattern in _HEADINGS.items() if pattern.search(spaced)), None)


def concern_in_column(heading: str, cells: Counter[str], level_names: Collection[str]) -> Concern | None:
    values: Counter[str] = Counter()
    for cell, count in cells.items():
        values[re.sub(r"^[a-z\d][.、] ?(?=\D)", "", narrow(cell).casefold())] += count

    def mostly(holds: Callable[[str], object]) -> bool:
        return 2 * sum(count for value, count in values.items() if holds(value)) > values.total()

    worded = concern_in_wording(heading)
    # "Phone: yes" is something that the family owns.
    if worded and not (worded == Concern.IDENTITY and mostly(_YES_NO_OR_COUNT.fullmatch)):
        return worded
    if mostly(lambda value: _IDENTIFIER.fullmatch(value) and not _FRACTION.fullmatch(value)):
        return Concern.IDENTITY
    if sum(name.casefold() in values for name in level_names) > 1:
        return Concern.LEVEL
    for concern, pattern in _VALUES.items():
        found = [value for value in values if pattern.fullmatch(value)]
        telling = any(re.search(_TELLING.get(concern, ""), value) for value in found)
        if telling and (len(found) > 1 or mostly(pattern.fullmatch)):
            return concern
    return None


def concern_in_question(question: Question) -> Concern | None:
    if question.kind in (Kind.TEXT, Kind.ATTACHMENT):
        return Concern.FREE_TEXT
    found = (
        concern_in_column(
            getattr(question.label, language),
            Counter(filter(None, (getattr(option.label, language) for option in question.options))),
            (),
        )
        for language in ("zh", "en")
    )
    return next(filter(None, found), None)
