"""The national application form (家庭经济困难学生认定申请表), with the questions of Hu et al. (2020).

Name, college, major, year and class come from the roster, so they are printed but not asked.
"""

from dataclasses import replace
from typing import Any

from apps.questionnaires.definition import Condition, Form, Kind, Mark, Question, Section, Words, options
from apps.questionnaires.members import HEALTH

YES_NO = (("no", "否", "No"), ("yes", "是", "Yes"))


def _text(key: str, zh: str, en: str, maximum: int = 100, **more: Any) -> Question:
    return Question(key, Kind.TEXT, Words(zh, en), maximum=maximum, **more)


def _choice(key: str, zh: str, en: str, *rows: tuple[str, str, str], **more: Any) -> Question:
    return Question(key, Kind.CHOICE, Words(zh, en), options=options(*rows), **{"for_models": True, **more})


def _number(key: str, zh: str, en: str, maximum: int = 10**8, **more: Any) -> Question:
    return Question(key, Kind.NUMBER, Words(zh, en), minimum=0, maximum=maximum, for_models=True, **more)


def _people(key: str, zh: str, en: str, mark: Mark | None = Mark.FAMILY_PART, **more: Any) -> Question:
    return _number(key, zh, en, 30, whole=True, mark=mark, **more)


def _if_yes(key: str) -> Condition:
    return Condition(key, ("yes",))


# fmt: off
_STUDENT = (
    _text("national_id", "身份证号", "National ID number", 30, required=True, mark=Mark.NATIONAL_ID,
          help=Words("没有居民身份证的同学，请联系辅导员填写纸质申请表。",
                     "If you have no resident identity card, ask your counsellor for a paper form.")),
    _choice("sex", "性别", "Sex", ("female", "女", "Female"), ("male", "男", "Male"), for_models=False),
    _text("birth_month", "出生年月", "Year and month of birth", 20,
          help=Words("例如 2006-09", "Such as 2006-09")),
    _text("ethnicity", "民族", "Ethnicity", 30),
    _text("origin", "籍贯", "Place of origin"),
    _text("phone", "手机号码", "Your phone number", 30, required=True, mark=Mark.PHONE),
    _choice("household_type", "入学前户口", "Household registration before university",
            ("urban", "城镇", "Urban"), ("rural", "农村", "Rural"), required=True),
)

_FAMILY = (
    replace(_people("family_size", "家庭人口", "People in your family", Mark.FAMILY_SIZE, required=True,
                    help=Words("共同生活的人数，包括你本人。", "Those who live together, counting you.")),
            minimum=1),
    _choice("family_type", "家庭类型", "Family type",
            ("both_parents", "双亲家庭", "Two parents"),
            ("divorced", "父母离异", "Parents divorced"),
            ("single_parent", "单亲（一方去世或失联）", "One parent has died or is missing"),
            ("orphan", "父母双亡", "Both parents have died"), required=True),
    _text("address", "家庭通讯地址", "Home address", 200, required=True),
    _text("postcode", "邮政编码", "Postcode", 10),
    _text("parent_phone", "家长手机号码", "Parent's or guardian's phone number", 30, mark=Mark.PHONE),
    _choice("region", "家庭所在地区", "Region",
            ("east", "东部", "Eastern China"), ("central", "中部", "Central China"),
            ("west", "西部", "Western China"), ("northeast", "东北", "North-eastern China")),
    _choice("home_town", "家庭所在地", "Size of home town",
            ("village", "乡村", "Village"), ("town", "乡镇", "Town"), ("county", "县城", "County town"),
            ("city", "地级市", "City"), ("capital", "省会或直辖市", "Provincial capital or municipality")),
)

_MEMBERS = (
    Question("members", Kind.MEMBERS, Words("家庭成员", "Members of your household"), for_models=True,
             help=Words("不含你本人。", "Everyone but you.")),
    _people("earners", "有收入的人数", "People who earn"),
    _people("elderly_supported", "赡养老人数", "Elderly people whom the family supports", None),
    _people("children_preschool", "学龄前子女数", "Children below school age"),
    _people("children_compulsory", "读小学或初中的子女数", "Children at primary or middle school"),
    _people("children_high_school", "读高中或中职的子女数", "Children at high or vocational school"),
    _people("children_university", "读大学的子女数（含本人）", "Children at university, counting you"),
    _choice("parents_health", "父母健康状况", "Parents' health",
            *((each.key, each.label.zh, each.label.en) for each in HEALTH),
            help=Words("按健康状况较差的一方填写。", "Answer for the parent whose health is worse."),
            condition=Condition("family_type", ("both_parents", "divorced", "single_parent"))),
)

_MEANS = (
    _number("yearly_income", "家庭年收入（元）", "Yearly family income (yuan)", required=True,
            mark=Mark.INCOME,
            help=Words("过去 12 个月全家的收入，包括务农所得和各类补助。",
                       "Everything that came in over the last 12 months, with farming and benefits.")),
    _number("monthly_allowance", "每月生活费（元）", "Your monthly living allowance (yuan)", 100_000,
            required=True, help=Words("家里每月给你的生活费。", "What your family gives you to live on.")),
    _number("housing_area", "家庭住房面积（平方米）", "Floor area of your home (square metres)", 5000),
    _choice("farming", "家庭是否务农", "Does your family farm?", *YES_NO),
    Question("special_groups", Kind.MULTIPLE, Words("特殊群体类型", "Special groups"), for_models=True,
             mark=Mark.SPECIAL_GROUPS,
             help=Words("请勾选所有符合的项；都不符合则不选。", "Tick all that apply, or none."),
             options=options(
        ("lifted_from_poverty", "脱贫家庭（原建档立卡）", "Lifted out of poverty (formerly registered poor)"),
        ("unstable", "脱贫不稳定家庭", "At risk of returning to poverty"),
        ("marginal", "边缘易致贫家庭", "At risk of falling into poverty"),
        ("sudden_hardship", "突发严重困难家庭", "In sudden, severe hardship"),
        ("subsistence", "低保家庭", "On the subsistence allowance"),
        ("near_subsistence", "低保边缘家庭", "Just above the subsistence allowance"),
        ("extreme_poverty", "特困救助供养（原五保）", "On extreme-poverty support"),
        ("essential_costs", "刚性支出困难家庭", "In hardship from unavoidable costs"),
        ("other_low_income", "其他低收入家庭", "Another registered low-income family"),
        ("orphan", "孤儿", "Orphan"),
        ("unsupported", "事实无人抚养儿童", "Without a parent able to provide"),
        ("disabled", "残疾学生", "Disabled student"),
        ("disabled_parent", "残疾人子女", "Child of a disabled parent"),
        ("martyr", "烈士子女", "Child of a martyr"),
    )),
)

_CIRCUMSTANCES = (
    _choice("disaster", "家庭是否遭受自然灾害", "Has a natural disaster hit your family?", *YES_NO),
    _text("disaster_detail", "受灾情况", "What was the disaster, and when?", 300,
          condition=_if_yes("disaster")),
    _choice("accident", "家庭是否遭受突发意外事件", "Has your family had a serious accident?", *YES_NO),
    _text("accident_detail", "意外事件情况", "What was the accident, and when?", 300,
          condition=_if_yes("accident")),
    _people("unable_to_work", "因残疾、年迈而劳动能力弱的人数",
            "People unable to work through disability or age"),
    _people("unemployed", "失业人数", "People out of work"),
    _choice("in_debt", "家庭是否欠债", "Is your family in debt?", *YES_NO),
    _number("debt", "欠债金额（元）", "Amount owed (yuan)", required=True, condition=_if_yes("in_debt")),
    _text("other_circumstances", "其他情况", "Anything else that you would like us to know", 1000),
    Question("documents", Kind.ATTACHMENT, Words("相关材料", "Supporting documents"),
             help=Words("选填，例如低保证、残疾证或诊断证明。",
                        "Optional: an allowance book, disability card or medical certificate, for example.")),
)
# fmt: on

SHIPPED_FORM = Form(
    (
        Section("student", Words("本人情况", "About you"), _STUDENT),
        Section("family", Words("家庭情况", "Your family"), _FAMILY),
        Section("members", Words("家庭成员情况", "Your household"), _MEMBERS),
        Section("means", Words("家庭经济状况", "Income and home"), _MEANS),
        Section("circumstances", Words("影响家庭经济状况的有关信息", "Circumstances"), _CIRCUMSTANCES),
    )
)
