from collections.abc import Collection

from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.campus.imports.known import student_ids
from apps.campus.imports.roster_changes import Receipt, restore_roster, write_roster
from apps.campus.imports.roster_plan import RosterPlan, plan_roster
from apps.campus.imports.roster_rows import FIELDS
from apps.tables.importer import Importer
from apps.tables.models import Import
from apps.tables.reading import Reading


class RosterImporter(Importer[RosterPlan]):
    title = _("Roster")
    description = _("Every student, with their college, class and year. Only the student number is required.")
    symbol = "users"
    position = 10
    fields = FIELDS

    def known_numbers(self) -> Collection[str]:
        return student_ids()

    def prepare(self, reading: Reading) -> RosterPlan:
        return plan_roster(reading)

    def commit(self, actor: User, upload: Import, plan: RosterPlan) -> Receipt:
        return write_roster(plan)

    def undo(self, actor: User, upload: Import) -> None:
        if upload.receipt:
            restore_roster(upload.receipt)
