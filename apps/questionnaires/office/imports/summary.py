"""Telling the office how a sheet of answers was understood."""

from collections.abc import Mapping, Sequence

from django.utils.text import format_lazy
from django.utils.translation import gettext_noop

from apps.questionnaires.definition import Kind, Mark, Words
from apps.questionnaires.office.imports.matching import Match
from apps.questionnaires.office.inputs import in_words
from apps.questionnaires.office.sensitive import Concern
from apps.tables.cleaning import quoted
from apps.tables.masking import masked
from apps.tables.phrases import Phrase, joined
from apps.tables.phrases import phrase as _
from apps.tables.reading import FIRST_ROWS, UNREADABLE_ROWS, UNREADABLE_SHARE, Reading, Row


def summarise(
    reading: Reading,
    rows: Sequence[Row],
    found: Sequence[Match],
    concerns: Mapping[str, Concern],
    unread: Sequence[str],
) -> None:
    used = [match.question.label for match in found if match.question.for_models]
    unused = [
        format_lazy("{} ({})", each.label, concerns[each.key].label) if each.key in concerns else each.label
        for each in (match.question for match in found)
        if not each.for_models
    ]
    reading.count(gettext_noop("Questions that models will use"), len(used))
    reading.count(gettext_noop("Questions that models will not use"), len(unused))
    _list(reading, _("Models will not use: %(list)s"), unused)
    _list(reading, _("Models will use: %(list)s"), used)
    _list(reading, _("Not read, being empty or not on the form: %(list)s"), unread)
    for match in found:
        for each in match.cell_matches:
            _report_unfit(reading, rows, each)
    _show_first_rows(reading, rows, found)


def _list(reading: Reading, sentence: Phrase, names: Sequence[object]) -> None:
    if names:
        reading.note(sentence % {"list": joined(Words("、", "; "), names)})


def _report_unfit(reading: Reading, rows: Sequence[Row], match: Match) -> None:
    if not match.unfit:
        return
    line = rows[match.column.cells.index(match.unfit[0])].line
    found = {"question": match.question.label, "count": match.unfit_count, "line": line}
    # Notes stay in the import's history, so only the question quotes an answer.
    note = _("Answers that do not fit “%(question)s” are left empty: %(count)s, from line %(line)s.")
    reading.note(note % found)
    is_many = match.unfit_count > max(UNREADABLE_ROWS, UNREADABLE_SHARE * len(rows))
    if is_many and match.question.kind != Kind.TEXT:
        text = _(
            "%(count)s answers do not fit “%(question)s”, such as “%(value)s” on line %(line)s. To keep "
            "them, correct the file or change the question in the form editor."
        )
        choices = {"skip": _("Leave such answers empty, in every column")}
        reading.ask("unfit", text % (found | quoted(match.unfit[0])), choices)


def _show_first_rows(reading: Reading, rows: Sequence[Row], found: Sequence[Match]) -> None:
    reading.report.first_rows = []
    labels = [_("Student number"), *(Phrase(str, match.question.label) for match in found)]
    for at, row in enumerate(rows[:FIRST_ROWS]):
        reading.show(labels, [row["number"], *(Phrase(_shown, match, at) for match in found)])


def _shown(match: Match, at: int) -> str:
    if (answer := match.answers.get(match.column.cells[at])) is None:
        return ""
    if match.question.kind == Kind.MEMBERS:
        return str(len(answer))
    is_secret = match.question.mark in (Mark.NATIONAL_ID, Mark.PHONE)
    return masked(str(answer)) if is_secret else in_words(match.question, answer)
