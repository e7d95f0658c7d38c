from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.text import format_lazy
from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.campus.imports.into_round import (
    RoundImporter,
    level_names,
    open_round,
    round_and_students,
    round_changed,
)
from apps.campus.models import Round, Status
from apps.campus.rounds import require_open
from apps.committee.imported import rebuild_listings
from apps.committee.list_rows import FIELDS, level_label, read_levels
from apps.committee.models import ImportedLevel, ImportedList, Listing
from apps.committee.spellings import NOT_RECOGNISED
from apps.tables.models import Import
from apps.tables.phrases import Text
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading


@dataclass(frozen=True)
class ListPlan:
    levels: dict[str, str]  # By student number.
    replaces_earlier: bool


class CommitteeImporter(RoundImporter[ListPlan]):
    title = _("Committee list")
    description = _("The students whom the committee recognised in a round, with their levels.")
    symbol = "list-check"
    position = 50
    fields = FIELDS
    undone_in_order = False

    def prepare(self, reading: Reading) -> ListPlan:
        round, statuses = round_and_students(reading)
        names = level_names(round)
        levels = read_levels(reading, names, statuses)
        counts = Counter(levels.values())
        listed = [format_lazy("{}: {}", level_label(name), counts[name]) for name in names]
        reading.count(gettext_noop("Recognised"), len(levels) - counts[NOT_RECOGNISED], listed)
        _count_any(
            reading, gettext_noop("Not recognised"), [n for n in levels if levels[n] == NOT_RECOGNISED]
        )
        _count_any(
            reading,
            gettext_noop("Students who have since left"),
            [n for n in levels if statuses[n] == Status.LEFT],
        )
        return ListPlan(levels, _compare(reading, round, levels) if round and levels else False)

    def commit(self, actor: User, upload: Import, plan: ListPlan) -> None:
        round = open_round(actor, upload.round_name)
        enrolments = dict(round.enrolments.values_list("student__number", "pk"))
        levels = {NOT_RECOGNISED: None, **dict(round.levels.values_list("name", "pk"))}
        if plan.levels.keys() - enrolments.keys() or set(plan.levels.values()) - levels.keys():
            raise round_changed()
        source = ImportedList.objects.create(
            upload=upload, round=round, replaces_earlier=plan.replaces_earlier
        )
        entries = (
            ImportedLevel(source_id=source.pk, enrolment_id=enrolments[number], level_id=levels[name])
            for number, name in plan.levels.items()
        )
        ImportedLevel.objects.bulk_create(entries, batch_size=2000)
        rebuild_listings(round)

    def undo(self, actor: User, upload: Import) -> None:
        if source := ImportedList.objects.filter(upload=upload).first():
            require_open(source.round)
            source.delete()
            rebuild_listings(source.round)


def _compare(reading: Reading, round: Round, levels: dict[str, str]) -> bool:
    """Say what the file changes in the list as it stands, and return whether it replaces that list."""
    listings = Listing.objects.filter(enrolment__round=round).order_by("enrolment__student__number")
    overruled, changed, absent = [], [], []
    for number, name, decided in listings.values_list("enrolment__student__number", "level__name", "decided"):
        held, given = name or NOT_RECOGNISED, levels.get(number)
        if given is None:
            if name and not decided:
                absent.append(number)
        elif given != held and decided:
            overruled.append(number)
        elif given != held:
            changed.append(format_lazy("{}: {} → {}", number, level_label(held), level_label(given)))
    _count_any(reading, gettext_noop("Changes of level"), changed)
    _count_any(reading, gettext_noop("Decided otherwise here, and left as decided"), overruled)
    if not absent:
        return False
    text = _(
        "The file lacks %(count)s of the students who are already on this round's list, such as %(number)s. "
        "Do they stay on it?"
    )
    choices = {
        "add": _("Yes, the file is a supplement"),
        "replace": _("No, the file is the corrected full list"),
    }
    replaces = (
        reading.ask("earlier", text % {"count": len(absent), "number": absent[0]}, choices) == "replace"
    )
    _count_any(reading, gettext_noop("Taken off the list"), absent if replaces else [])
    return replaces


def _count_any(reading: Reading, label: str, students: Sequence[Text]) -> None:
    if students:
        reading.count(label, len(students), students)
