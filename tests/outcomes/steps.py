"""Short ways to a decided case, a notice and a template."""

from datetime import timedelta
from io import BytesIO

import xlsxwriter
from django.utils import timezone

from apps.outcomes import notices
from apps.outcomes.models import Circle, Detail
from apps.questionnaires.models import Application, Status
from apps.questionnaires.versions import open_applications
from apps.review import services
from apps.review.models import Outcome
from tests.questionnaires.applicants import NATIONAL_ID


def apply(campus, enrolment, **answers):
    open_applications(campus.office, campus.round)
    return Application.objects.create(
        enrolment=enrolment,
        version=campus.round.form_versions.first(),
        status=Status.SUBMITTED,
        answers={"national_id": NATIONAL_ID, "family_size": 4, "yearly_income": 30000, **answers},
    )


def decide(actor, enrolment, rank, comment="A private comment."):
    seen = services.Seen.of(services.open_case(actor, enrolment))
    level = enrolment.round.levels.filter(rank=rank).first()
    return services.decide(actor, enrolment, seen, Outcome.LEVEL, comment, level)


def post(campus, circle=Circle.UNIVERSITY, details=(Detail.CLASS,)):
    return notices.post(campus.office, campus.round, circle, details, timezone.localdate() + timedelta(3))


def workbook(headings, draw=None):
    """A merged title, the headings on row 2, and a bordered row 3 that holds an example."""
    stream = BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet("名单")
        sheet.merge_range(0, 0, 0, len(headings) - 1, "认定名单", book.add_format({"bold": True}))
        sheet.write_row(1, 0, headings)
        sheet.write_row(2, 0, ["示例"] * len(headings), book.add_format({"border": 1}))
        sheet.set_column(0, 0, 30)
        if draw:
            draw(book, sheet)
    return stream.getvalue()
