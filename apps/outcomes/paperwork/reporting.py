"""Services for reporting upward: keeping a template, and filling it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.campus.models import Enrolment, Round
from apps.outcomes.models import Template, TemplateColumn
from apps.outcomes.paperwork import guessing, records
from apps.outcomes.paperwork.sources import Source, sources
from apps.outcomes.results import APPLIED, RECOGNISED
from apps.tables.export import cell_value

CELL_LENGTH = 32_767


@dataclass(frozen=True)
class Report:
    rows: list[dict[int, str | float]]
    # What the office should know before sending it, and whom each thing concerns.
    findings: dict[str, list[Enrolment]]


def sources_for(template: Template, round: Round) -> dict[str, Source]:
    with translation.override(template.language):
        return sources(round)


def add_template(
    actor: User, round: Round, name: str, content: bytes, first_row: int | None = None
) -> Template:
    # openpyxl loads NumPy, which loading the URLs must not.
    from apps.outcomes.paperwork.workbooks import shape_of

    require(actor, Role.OFFICE)
    shape = shape_of(content, first_row)
    template = Template(
        name=name,
        workbook=shape.workbook,
        sheet=shape.sheet,
        first_row=shape.first_row,
        footer_row=shape.footer_row,
        language="zh-hans" if re.search("[\u4e00-\u9fff]", "".join(shape.headings.values())) else "en",
    )
    offered, repeats = sources_for(template, round), Counter(shape.headings.values())
    with transaction.atomic():
        template.save()
        for position, heading in shape.headings.items():
            # A repeated heading, such as "Name", is as likely a parent's as the student's.
            source = guessing.source_for(heading, offered) if repeats[heading] == 1 else ""
            limit = guessing.limit_in(heading)
            template.columns.create(position=position, heading=heading, source=source, longest=limit)
        audit.record(actor, gettext_noop("Added a template"), template)
    return template


@transaction.atomic
def save_columns(actor: User, template: Template, columns: Iterable[TemplateColumn]) -> None:
    require(actor, Role.OFFICE)
    template.columns.bulk_update(list(columns), ["source", "translations", "longest"])
    audit.record(actor, gettext_noop("Mapped a template"), template)


@transaction.atomic
def delete_template(actor: User, template: Template) -> None:
    require(actor, Role.OFFICE)
    audit.record(actor, gettext_noop("Deleted a template"), template)
    template.delete()


def report(
    actor: User, template: Template, round: Round, *, every_applicant: bool = False, preview: bool = False
) -> Report:
    """A row for each recognised student in the actor's care. A preview skips columns with no limit."""
    own = records.students(actor, round).filter(RECOGNISED | APPLIED if every_applicant else RECOGNISED)
    found, offered = records.records(round, own), sources_for(template, round)
    findings = _identity_findings(found)
    rows: list[dict[int, str | float]] = [{} for _ in found]
    for column in template.columns.all():
        source, heading = offered.get(column.source), {"heading": column.heading}
        if column.source and source is None:
            findings[
                gettext("“%(heading)s” is left empty: this round has nothing to fill it.") % heading
            ] = []
            continue
        if preview and not column.longest:
            continue
        cut = gettext("“%(heading)s” is shortened to fit.") % heading
        over = gettext("“%(heading)s” is over its limit, and left whole.") % heading
        longest = min(column.longest or CELL_LENGTH, CELL_LENGTH)
        with translation.override(template.language):
            for record, row in zip(found, rows, strict=True):
                value = _translated(source.read(record) if source else None, column.translations)
                if len(str(value)) > longest:
                    is_prose = bool(source and source.is_prose and isinstance(value, str))
                    findings[cut if is_prose else over].append(record.enrolment)
                    value = str(value)[:longest] if is_prose else value
                row[column.position] = value
    return Report(rows, dict(findings))


def export(actor: User, template: Template, round: Round, *, every_applicant: bool = False) -> bytes:
    from apps.outcomes.paperwork.workbooks import fill

    rows = report(actor, template, round, every_applicant=every_applicant).rows
    content = fill(template, rows, other_sheets=actor.is_office)
    audit.record(actor, gettext_noop("Exported into a template"), template, round=round.pk, rows=len(rows))
    return content


def _identity_findings(found: list[records.Record]) -> dict[str, list[Enrolment]]:
    findings, uses = defaultdict(list), Counter(record.national_id for record in found)
    for record in found:
        if not record.national_id:
            findings[gettext("No national ID is held. Add it to the file by hand.")].append(record.enrolment)
        elif uses[record.national_id] > 1:
            findings[gettext("The same national ID is given by more than one student.")].append(
                record.enrolment
            )
    return findings


def _translated(value: Any, translations: dict[str, str]) -> str | float:
    parts = [cell_value(part) for part in (value or [None] if isinstance(value, list) else [value])]
    words = [translations.get(str(part), part) for part in parts]
    return words[0] if len(words) == 1 else ";".join(map(str, words))
