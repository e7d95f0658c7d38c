from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.campus.students import student_numbered
from apps.jobs.terminal import wait_for
from apps.portal.command import PortalCommand
from apps.privacy.erasure.services import start_erasure, waiting_uploads


class Command(PortalCommand):
    help = "Erase a student from the database and the data folder, for good."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", help="the student number")
        parser.add_argument("--yes", action="store_true", help="without this, nothing is erased")
        parser.add_argument("--discard-uploads", action="store_true", help="those waiting to be imported")

    def handle(self, *args: Any, **options: Any) -> None:
        student = student_numbered(options["number"])
        if not options["yes"]:
            message = gettext("This would erase %(student)s for good. To go ahead, add --yes.")
            raise CommandError(message % {"student": student}, returncode=2)
        uploads = list(waiting_uploads().values_list("pk", flat=True)) if options["discard_uploads"] else []
        wait_for(start_erasure(User.operator(), student, discarding=uploads))
        self.stdout.write(gettext("The student has been erased. Backups made before now still hold them."))
