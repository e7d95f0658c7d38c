"""Opening an upload: its sheets, and the column of each field, whether chosen, remembered or guessed."""

import re

from apps.accounts.refusal import Refusal
from apps.tables.mapping import Guesser, Layout
from apps.tables.models import Import, Stage
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading
from apps.tables.report import COLUMN, Question
from apps.tables.sheets import NotATable, Sheet, TextSheet
from apps.tables.unpacking import Unpacker
from apps.tables.workbooks import pages_of

MAX_COLUMNS = 1000


def open_upload(reading: Reading) -> None:
    """Fill in `reading.layouts`, and ask about any column that is missing or in doubt."""
    upload = reading.upload
    chosen = {
        key.removeprefix(COLUMN): each for key, each in upload.answers.items() if key.startswith(COLUMN)
    }
    remembered = _remembered(upload.kind)
    names = [heading for columns in (chosen, *remembered.values()) for heading in columns.values()]
    guesser = Guesser(reading.fields, names)
    layouts = [layout for sheet in _sheets(reading, guesser) if (layout := guesser.layout(sheet))]
    if not layouts:
        raise Refusal(_("%(file)s is empty.") % {"file": upload.file_name})
    reading.layouts = [layout for layout in layouts if guesser.recognise(layout.headings)] or layouts[:1]
    for layout in layouts:
        if layout not in reading.layouts:
            _pass_over(reading, layout.sheet.name)
    upload.layouts = {}
    for layout in reading.layouts:
        _require_headings(layout, guesser)
        wanted = remembered.get(layout.signature, {}) | chosen
        settled = {
            each.key: layout.find(wanted[each.key]) if wanted[each.key] else None
            for each in reading.fields
            if each.key in wanted and (not wanted[each.key] or layout.find(wanted[each.key]) is not None)
        }
        _place(reading, layout, guesser.guess(layout, settled))
        upload.layouts[layout.signature] = {key: layout.heading(key) for key in settled}
    for heading in filter(None, chosen.values()):
        if all(layout.find(heading) is None for layout in reading.layouts):
            raise Refusal(_("The file has no column headed “%(heading)s”.") % {"heading": heading})
    first = reading.layouts[0]
    reading.report.headings = [heading for heading in first.headings if heading]
    reading.report.columns = {each.key: first.heading(each.key) for each in reading.fields}


def _sheets(reading: Reading, guesser: Guesser) -> list[Sheet]:
    upload = reading.upload
    if not upload.path.is_file():
        raise Refusal(_("%(file)s is no longer there.") % {"file": upload.file_name})
    files = list(Unpacker(reading.scratch, upload.importer.max_bytes).files(upload.path, upload.file_name))
    sheets = []
    for file in files:
        try:
            if file.is_workbook:
                sheets += pages_of(file, reading.scratch)
            else:
                sheets.append(TextSheet(file, reading.scratch, guesser.recognise, reading.ask))
        except NotATable:
            if len(files) == 1 or file.name.lower().endswith((".csv", ".tsv", ".txt", ".xls", ".xlsx")):
                raise
            _pass_over(reading, file.name)
    return sheets


def _pass_over(reading: Reading, name: str) -> None:
    reading.note(_("%(file)s was not read, because it has none of the columns.") % {"file": name})


def _remembered(kind: str) -> dict[str, dict[str, str]]:
    earlier = Import.objects.filter(kind=kind, stage=Stage.DONE).order_by("committed_at")
    return {
        key: each for layouts in earlier.values_list("layouts", flat=True) for key, each in layouts.items()
    }


def _require_headings(layout: Layout, guesser: Guesser) -> None:
    if len(layout.headings) > MAX_COLUMNS:
        raise Refusal(_("A table may have up to %(most)s columns.") % {"most": MAX_COLUMNS})
    if not guesser.recognise(layout.headings) and any(re.fullmatch(r"\w?\d{5,}", h) for h in layout.headings):
        message = _("%(file)s seems to have no headings. Add a first row that names each column.")
        raise Refusal(message % {"file": layout.sheet.name})


def _place(reading: Reading, layout: Layout, guesses: dict[str, list[int]]) -> None:
    layout.columns = {key: columns[0] for key, columns in guesses.items() if len(columns) == 1}
    needed = reading.upload.importer.missing(reading.fields, layout.columns)
    for field in reading.fields:
        asked = any(question.key == COLUMN + field.key for question in reading.report.questions)
        if not asked and (guesses[field.key][1:] or field.key in needed):
            text = _("Which column of %(file)s holds “%(field)s”?")
            text %= {"file": layout.sheet.name, "field": field.label}
            headings = [layout.headings[at] for at in guesses[field.key]] or filter(None, layout.headings)
            reading.report.questions.append(Question(COLUMN + field.key, text, [(h, h) for h in headings]))
