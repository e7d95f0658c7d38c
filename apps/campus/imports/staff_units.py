"""The classes and colleges that a row of a staff file names."""

import re

from django.utils.translation import gettext_noop

from apps.campus.imports.units import ClassName, Units
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading, Row

_SEPARATORS = re.compile(r"[、,，;；|/]")


class UnitFinder:
    """It makes no class or college: a misspelt one would hold no student."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._units = reading, Units()
        self._unknown: dict[str, None] = {}

    def colleges(self, row: Row) -> set[int]:
        names, ids = self._college_names(row), self._units.college_ids
        self._unknown |= dict.fromkeys(name for name in names if name not in ids)
        return {ids[name] for name in names if name in ids}

    def classes(self, row: Row) -> set[int]:
        found = (self._school_class(row, name) for name in self._class_names(row["classes"] or ""))
        return {self._units.class_ids[each] for each in found if each}

    def report(self) -> None:
        if self._unknown:
            self._reading.count(
                gettext_noop("Classes and colleges not on the roster"), len(self._unknown), self._unknown
            )
            self._reading.note(
                _(
                    "Nobody is given a class or college that is not on the roster. Correct its name or "
                    "import the roster, then import this file again."
                )
            )

    def _college_names(self, row: Row) -> list[str]:
        cell = row["college"] or ""
        parts = [cell] if self._units.college(cell) in self._units.college_ids else _parts(cell)
        return [self._units.college(part) for part in parts]

    def _class_names(self, cell: str) -> list[str]:
        if self._units.classes_named(cell):
            return [cell]
        return [name for part in _parts(cell) for name in self._run_together(part) or [part]]

    def _run_together(self, text: str) -> list[str]:
        """Classes with only spaces or line breaks between them, though a name may hold spaces too."""
        words, names = text.split(), []
        while words:
            lengths = range(min(len(words), 8), 0, -1)
            length = next((n for n in lengths if self._units.classes_named(" ".join(words[:n]))), 0)
            if not length and text.isascii():
                return []
            names.append(" ".join(words[: length or 1]))
            del words[: length or 1]
        return names

    def _school_class(self, row: Row, name: str) -> ClassName | None:
        namesakes, colleges = self._units.classes_named(name), self._college_names(row)
        own = [each for each in namesakes if each.college in colleges]
        candidates, about = own or namesakes, {"line": row.line, "name": name}
        if not candidates:
            self._unknown[name] = None
            return None
        skip = {"skip": _("Do not give such classes")}
        if len(candidates) > 1:
            text = _(
                "Line %(line)s: several colleges have a class named “%(name)s”. It is best to put the "
                "class's own college in each row."
            )
            self._reading.ask("namesakes", text % about, skip)
            return None
        if colleges and not own and candidates[0].college:
            text = _(
                "Line %(line)s: class “%(name)s” is in %(college)s, which is not the college in that row."
            )
            choices = skip | {"give": _("Give such classes all the same")}
            if (
                self._reading.ask("elsewhere", text % {**about, "college": candidates[0].college}, choices)
                == "skip"
            ):
                return None
        return candidates[0]


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in _SEPARATORS.split(cell) if part.strip()]
