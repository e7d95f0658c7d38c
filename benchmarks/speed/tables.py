"""`aidportal import` for the kinds other than cards, and grades against a pandas script."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from benchmarks.speed import inputs
from benchmarks.speed.installation import Installation
from benchmarks.speed.measuring import call, heading, show

KINDS = ("roster", "staff", "card-numbers", "committee", "answers", "special-groups", "grades")
WORD_MARKS = {"优秀": "95", "良好": "85", "中等": "75", "及格": "65"}


def compare(work: Path) -> None:
    for students in (inputs.COLLEGE, inputs.STUDENTS):
        campus = inputs.campus(work, students=students)
        for suffix in (".csv", ".xlsx"):
            heading(f"Importing {students:,} students' tables from {suffix}")
            with TemporaryDirectory(dir=work) as folder:
                portal = Installation(folder)
                portal.command("migrate")
                for kind in KINDS:
                    source = campus / f"{kind}.csv"
                    path = inputs.once(source.with_suffix(suffix), partial(_convert, source))
                    show(kind, portal.command("import", kind, path, "--round", inputs.ROUND))
                cost, _figures = call("tables.with_pandas", path, environment=portal.environment)
                show("grades, by pandas and the ORM", cost)


def with_pandas(path: str) -> None:
    """What a programmer would write, knowing the encoding and columns, and checking nothing."""
    import pandas as pd

    django.setup()
    from apps.campus.models import Student
    from apps.grades.models import Transcript
    from apps.tables.models import Import

    if path.endswith(".csv"):
        rows = pd.read_csv(path, encoding="gbk", dtype={"学号": str})
    else:
        rows = pd.read_excel(path, engine="calamine", dtype={"学号": str})
    rows["成绩"] = pd.to_numeric(rows["成绩"].replace(WORD_MARKS), errors="coerce").fillna(-1)
    rows["考试性质"], rows["是否作废"] = rows["考试性质"] != "正常考试", rows["是否作废"] == "是"
    attempts: dict[str, list[object]] = {}
    for number, *attempt in zip(*(rows[column].tolist() for column in rows.columns), strict=True):
        attempts.setdefault(number, []).append(attempt)
    ids, upload = dict(Student.objects.values_list("number", "pk")), Import.objects.create(kind="grades")
    Transcript.objects.bulk_create(
        (Transcript(upload=upload, student_id=ids[number], attempts=own) for number, own in attempts.items()),
        batch_size=1000,
    )


def _convert(source: Path, target: Path) -> None:
    """In another process, since those started later would inherit this one's peak memory."""
    call("tables.as_workbook", source, target)


def as_workbook(source: str, target: str) -> None:
    import pandas as pd

    rows = pd.read_csv(source, encoding="gbk", dtype={"学号": str, "26、身份证号": str})
    rows.to_excel(target, index=False, engine="xlsxwriter")
