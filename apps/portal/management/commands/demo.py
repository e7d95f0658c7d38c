from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser, call_command
from django.utils.translation import gettext

from apps.portal.demo import build as demo
from apps.portal.management.commands import serve
from apps.privacy import pairing


class Command(serve.Command):
    help = "Simulate a campus in a folder of its own, screen it and serve it."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--students", type=int, default=2000, help="size of a new campus (%(default)s)")
        parser.add_argument("--fresh", action="store_true", help="throw the last demo away")

    def handle(self, *args: Any, **options: Any) -> None:
        if settings.DATA_DIR.name != "demo":
            raise CommandError(
                gettext("Start the demo with `aidportal demo`, which gives it a folder of its own.")
            )
        if options["students"] < 1:
            raise CommandError(gettext("A campus needs at least one student."))
        if options["fresh"] or not demo.is_built():
            pairing.forget()
            call_command("flush", interactive=False, verbosity=0)
            demo.build(options["students"], self.say)
        super().handle(*args, **options)

    def announce(self, address: str) -> None:
        accounts = (
            f"  {user.username:<12} {password}   {user.get_role_display()}"
            for user, password in demo.sign_ins()
        )
        samples = gettext("Sample files to upload are offered on the upload pages, and are in %(folder)s")
        self.say(
            "\n".join(
                [
                    "",
                    gettext("Sign in as:"),
                    *accounts,
                    "",
                    samples % {"folder": settings.DATA_DIR / "samples"},
                ]
            )
        )
        super().announce(address)

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
