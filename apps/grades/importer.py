from collections.abc import Collection, Sequence

from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.campus.imports.known import student_ids
from apps.grades.columns import FIELDS
from apps.grades.models import Transcript
from apps.grades.rows import GradeRows, Grades
from apps.tables.importer import Field, Importer
from apps.tables.models import Import
from apps.tables.reading import Reading

_RESULTS = {"mark", "gpa", "average", "rank"}


class GradesImporter(Importer[dict[str, Grades]]):
    title = _("Grades")
    description = _(
        "Exam results, or each student's average, GPA or rank. They never enter the need estimate."
    )
    symbol = "school"
    position = 60
    undone_in_order = False
    fields = FIELDS

    def missing(self, fields: Sequence[Field], found: Collection[str]) -> Collection[str]:
        return [*super().missing(fields, found), *([] if _RESULTS.intersection(found) else ["mark"])]

    def known_numbers(self) -> Collection[str]:
        return student_ids()

    def prepare(self, reading: Reading) -> dict[str, Grades]:
        rows = GradeRows(reading)
        for layout in reading.layouts:
            rows.read(layout)
        _summarise(reading, rows.students, rows.strangers)
        return rows.students

    def commit(self, actor: User, upload: Import, plan: dict[str, Grades]) -> None:
        ids = student_ids()
        transcripts = (
            Transcript(
                upload_id=upload.pk,
                student_id=ids[number],
                attempts=each.attempts,
                summaries=list(each.summaries.values()),
            )
            for number, each in plan.items()
            if number in ids
        )
        Transcript.objects.bulk_create(transcripts, batch_size=1000)

    def undo(self, actor: User, upload: Import) -> None:
        Transcript.objects.filter(upload=upload).delete()


def _summarise(reading: Reading, students: dict[str, Grades], strangers: Collection[str]) -> None:
    attempts = [attempt for each in students.values() for attempt in each.attempts]
    reading.count(gettext_noop("Students with grades"), len(students))
    if attempts:
        terms = sorted({each.term for each in attempts} - {""})
        reading.count(gettext_noop("Terms"), len(terms), terms)
        reading.count(gettext_noop("Resits and retakes"), sum(each.is_resit for each in attempts))
        reading.count(
            gettext_noop("Voided results, which do not count"), sum(each.is_void for each in attempts)
        )
    if strangers:
        reading.count(gettext_noop("Students not on the roster"), len(strangers), strangers)
