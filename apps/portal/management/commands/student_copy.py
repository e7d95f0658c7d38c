from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.campus.students import student_numbered
from apps.portal.command import PortalCommand
from apps.privacy.copies.archive import full_copy


class Command(PortalCommand):
    help = "Write everything that is held about a student to a new zip file, for a formal request."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", help="the student number")
        parser.add_argument("--to", required=True, type=Path, metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        content = full_copy(User.operator(), student_numbered(options["number"]))
        with options["to"].open("xb") as file:
            file.write(content)
        self.stdout.write(gettext("Wrote %(file)s") % {"file": options["to"]})
