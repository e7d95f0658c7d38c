from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.portal.command import PortalCommand
from apps.signon import second_factor


class Command(PortalCommand):
    help = "Forget an account's authenticator, for when the only office admin has lost theirs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, **options: Any) -> None:
        if (user := User.objects.filter(username=options["username"]).first()) is None:
            raise CommandError(gettext("No account has this username."))
        second_factor.reset(User.operator(), user)
