from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.insights.page import TopicPage
from apps.insights.segments.questions import AID, SCALES
from apps.tables.export import Column, Table

SIGNIFICANCE = 0.05
# By scale, and whether the segment is high on it.
TRAITS = {
    ("behaviour", True): _("diligent"),
    ("behaviour", False): _("studying less"),
    ("interest", True): _("keen"),
    ("interest", False): _("less interested"),
    ("pressure", True): _("under pressure"),
    ("pressure", False): _("at ease"),
    ("gain", True): _("gaining much"),
    ("gain", False): _("gaining little"),
}
COLUMNS = (
    Column("segment", _("Segment")),
    Column("figure", _("Figure")),
    Column("students", _("Students")),
    Column("value", _("Value")),
    Column("f", "F"),
    Column("eta_squared", "η²"),
    Column("p", "p"),
    Column("corrected_p", _("Corrected p")),
)


class SegmentsPage(TopicPage):
    @cached_property
    def segments(self) -> list[dict[str, Any]]:
        found = self.data["segments"]
        names = [_name(segment["traits"]) for segment in found]
        return [
            {
                "name": name if names.count(name) == 1 else f"{name} ({at})",
                "students": segment["students"],
                "share": segment["students"] / self.data["students"],
                "centre": [segment["centre"][scale] for scale in SCALES],
                # Adding zero drops the sign of -0.0.
                "rounded": [round(segment["centre"][scale], 1) + 0 for scale in SCALES],
            }
            for at, (name, segment) in enumerate(zip(names, found, strict=True), start=1)
        ]

    @property
    def scales(self) -> list[str]:
        return [str(name) for name in SCALES.values()]

    @property
    def plot(self) -> dict[str, Any]:
        series = [{"name": each["name"], "values": each["rounded"]} for each in self.segments]
        return {"labels": self.scales, "series": series, "format": "+.1f"}

    @cached_property
    def satisfaction(self) -> list[dict[str, Any]]:
        return [
            test | {"aid": str(AID[test["aid"]]), "sentence": self._finding(test)}
            for test in self.data["satisfaction"]
        ]

    def table(self) -> Table:
        return Table(COLUMNS, [[*row, *[None] * (len(COLUMNS) - len(row))] for row in self._rows()])

    def _rows(self) -> Iterator[list[Any]]:
        for at, segment in enumerate(self.segments):
            name, students = segment["name"], segment["students"]
            yield [name, gettext("Share"), students, segment["share"]]
            for scale, centre in zip(self.scales, segment["centre"], strict=True):
                yield [name, scale, students, centre]
            for test in self.satisfaction:
                if cell := test["cells"][at]:
                    statistics = [test.get(column.key) for column in COLUMNS[4:]]
                    yield [name, test["aid"], cell["students"], cell["mean"], *statistics]

    def _finding(self, test: dict[str, Any]) -> str:
        means = [
            (cell["mean"], segment["name"])
            for cell, segment in zip(test["cells"], self.segments, strict=True)
            if cell
        ]
        if len(means) < 2:
            return gettext("Too few recipients to compare.")
        if "p" not in test:
            return gettext("Answers do not vary within the segments, so no test applies.")
        if test["corrected_p"] >= SIGNIFICANCE:
            return gettext("Any difference could be chance.")
        sentence = gettext("Satisfaction differs: highest among “%(highest)s”, lowest among “%(lowest)s”.")
        return sentence % {"highest": max(means)[1], "lowest": min(means)[1]}


def _name(traits: list[tuple[str, bool]]) -> str:
    words = [str(TRAITS[scale, high]) for scale, high in traits]
    return str(capfirst(gettext(", ").join(words))) or gettext("Near the average")
