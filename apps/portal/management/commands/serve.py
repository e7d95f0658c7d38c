from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.urls import reverse
from django.utils.translation import gettext

from apps.accounts.services import needs_first_admin, setup_token
from apps.portal.command import PortalCommand
from apps.portal.serving import DEFAULT_HOST, DEFAULT_PORT, serve


class Command(PortalCommand):
    help = "Run the web server and, unless REDIS_URL is set, the worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default=DEFAULT_HOST, help="address to listen on (%(default)s)")
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="port to listen on (%(default)s)")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        serve(host, port, self.announce)

    def announce(self, address: str) -> None:
        lines = [
            gettext("AidPortal is listening on %(address)s") % {"address": address},
            gettext("Its data is in %(folder)s") % {"folder": settings.DATA_DIR},
        ]
        if needs_first_admin():
            link = (settings.PUBLIC_URL or address) + reverse("accounts:setup", args=[setup_token()])
            lines.append(gettext("To make the first office admin, open %(link)s") % {"link": link})
        self.stdout.write("\n".join([*lines, gettext("Press Ctrl-C to stop.")]))
        self.stdout.flush()
