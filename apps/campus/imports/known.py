"""What imports about students need to know of the roster."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from apps.campus.models import Student
from apps.campus.national_ids import NationalId
from apps.tables.cleaning import unformatted
from apps.tables.importer import Field
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading, Row

Item = TypeVar("Item")

NAME = Field("name", _("Name"), ("姓名", "学生姓名", "名字", "name", "student name", "full name", "xm"))
COLLEGE = Field(
    "college",
    _("College"),
    (
        *("学院", "学院名称", "所在学院", "所属学院", "院系", "院系名称", "所在院系", "院(系)"),
        *("二级学院", "系部"),
        *("college", "college name", "faculty", "school", "department", "部门", "单位", "所在单位"),
    ),
)
NATIONAL_ID = Field(
    "national_id",
    _("National ID"),
    (
        *("身份证号", "身份证号码", "身份证件号", "身份证件号码", "证件号码", "证件号", "公民身份号码"),
        *("身份证", "学生身份证号", "national id number", "sfzh", "sfzjh"),
    ),
    lambda cell: NationalId.read(unformatted(cell)),
)
CLASS_HEADINGS = (
    *("班级", "班级名称", "行政班", "行政班级", "所在班级", "专业班级", "班号", "班级代码"),
    *("class", "class name", "bjmc"),
)


def student_ids() -> dict[str, int]:
    return dict(Student.objects.order_by().values_list("number", "pk"))


def leave_out_stranger(reading: Reading, row: Row) -> None:
    reason = _("Student %(number)s is not on the roster. Import a roster that names them first.")
    reading.leave_out(row, reason % {"number": row["number"]})


def leave_out_repeats(reading: Reading, rows: Sequence[Row], kept: Row) -> None:
    for row in rows:
        if row is not kept:
            reason = _("Student %(number)s is also on line %(line)s.")
            reading.leave_out(row, reason % {"number": kept["number"], "line": kept.line})


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Short enough for a query's parameters."""
    return (items[start : start + 5000] for start in range(0, len(items), 5000))
