"""Results released, a notice up, three requests to answer, and a template ready to fill."""

from datetime import timedelta
from io import BytesIO

import xlsxwriter
from django.utils import timezone
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.campus.models import Round
from apps.campus.students import account_for
from apps.outcomes import appeals, notices
from apps.outcomes.models import Circle, Detail
from apps.outcomes.paperwork.reporting import add_template

HEADINGS = (
    "序号,学生姓名,身份证件号,学号,性别,院系,专业,班级,年级,户籍性质,家庭人口数,家庭年收入（元）,人均年收入,"
    "是否低保,是否孤儿,家庭成员1姓名,家庭成员1职业,班级认定等级,班级认定意见（60字以内）,院系认定等级,"
    "院系认定意见（60字以内）,学校认定等级,学校认定意见（60字以内）,困难等级"
)


def populate(operator: User, round: Round) -> None:
    add_template(operator, round, gettext("Sample report"), _workbook())
    named = list(notices.publishable(round).order_by("listing__level__rank", "pk")[:3])
    if len(named) < 3:
        return
    last_day = timezone.localdate() + timedelta(days=30)
    notice = notices.post(operator, round, Circle.UNIVERSITY, [Detail.COLLEGE, Detail.CLASS], last_day)
    first, second, _ = (account_for(operator, each.student) for each in named)
    appeals.appeal(first, named[0], gettext("My mother's hospital bills were not taken into account."))
    appeals.report_change(second, named[1], gettext("My father lost his job last month."))
    appeals.object_to(second, notice, named[2], gettext("I think that this student is on a year's leave."))


def _workbook() -> bytes:
    stream, headings = BytesIO(), HEADINGS.split(",")
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("认定名单")
        title = workbook.add_format({"bold": True, "font_size": 16})
        sheet.merge_range(0, 0, 0, len(headings) - 1, "家庭经济困难学生认定名单", title)
        sheet.write_row(1, 0, headings, workbook.add_format({"bold": True, "border": 1, "text_wrap": True}))
        sheet.write_row(2, 0, [""] * len(headings), workbook.add_format({"border": 1}))
        sheet.set_column(1, len(headings) - 1, 20)
    return stream.getvalue()
