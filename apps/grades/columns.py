"""The columns of a grades file, and their known headings."""

from functools import lru_cache

from django.utils.translation import gettext_lazy as _

from apps.campus.imports.words import plain
from apps.grades import cleaning
from apps.grades.models import Peers
from apps.tables.importer import STUDENT_NUMBER, Field

_RANKS = {
    Peers.MAJOR: ("专业排名", "专业名次", "rank in major", "major rank"),
    Peers.COLLEGE: ("学院排名", "院系排名", "rank in college", "college rank"),
    Peers.CLASS: ("班级排名", "班级名次", "rank in class", "class rank"),
}
_ANY_RANK = ("排名", "成绩排名", "绩点排名", "年级排名", "名次")
_COURSE = (
    *("课程名称", "课程名", "课程", "科目", "kcmc", "course name", "course", "subject", "module"),
    *("课程代码", "课程号", "课程编号", "course code", "course id"),
)
_MARK = (
    *("总评成绩", "最终成绩", "总成绩", "成绩", "课程成绩", "考试成绩", "分数", "cj"),
    *("score", "mark", "grade", "final grade", "result"),
)
_ATTEMPT = ("考试性质", "成绩性质", "补考重修", "重修标记", "考试类型", "exam type", "attempt type")
_VOID = ("是否作废", "是否成绩作废", "成绩作废", "作废", "作废标记", "voided")
_GPA = ("平均学分绩点", "平均绩点", "绩点", "课程绩点", "jd", "gpa", "grade point average")
_AVERAGE = ("加权平均分", "加权平均成绩", "平均学分绩", "平均分", "平均成绩", "average", "average score")

FIELDS = (
    STUDENT_NUMBER,
    Field("year", _("Academic year"), ("学年", "学年度", "开课学年", "xn", "academic year")),
    Field("term", _("Term"), ("学年学期", "开课学期", "修读学期", "学期", "xnxq", "xq", "semester")),
    Field("course", _("Course"), _COURSE),
    Field("credit", _("Credit"), ("学分", "课程学分", "xf", "credits"), cleaning.number_up_to(100)),
    Field("mark", _("Mark"), _MARK, cleaning.mark),
    Field("attempt", _("Kind of exam"), _ATTEMPT),
    Field("void", _("Voided"), _VOID, cleaning.is_void),
    Field("gpa", _("Grade point"), _GPA, cleaning.number_up_to(10)),
    Field("average", _("Average mark"), _AVERAGE, cleaning.number_up_to(100)),
    Field("rank", _("Rank"), sum(_RANKS.values(), ()) + _ANY_RANK, cleaning.rank),
)


@lru_cache
def ranked_among(heading: str) -> str:
    """One of `Peers`, if a heading of ranks says so."""
    known = (peers for peers, names in _RANKS.items() if plain(heading).startswith(tuple(map(plain, names))))
    return str(next(known, ""))
