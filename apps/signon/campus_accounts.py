"""Signing on through the campus's CAS server."""

import logging
from functools import partial
from xml.etree.ElementTree import ParseError

import cas
import requests
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import STAFF, Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Student
from apps.campus.students import account_for
from apps.signon.models import CampusSignOn

TIMEOUT_SECONDS = 10

logger = logging.getLogger(__name__)


def login_url(service: str) -> str:
    return str(_client(service).get_login_url())


def account_of(ticket: str, service: str) -> User:
    """Staff whom the office has allowed, else the roster's student. The server never decides a role."""
    name = _verify(ticket, service)
    user = User.objects.filter(username=name, campus_sign_on__isnull=False).first()
    if user is None and (student := Student.objects.filter(number=name).first()):
        user = account_for(User.operator(), student)
    if user is None or not user.is_active:
        raise Refusal(gettext("Your campus account has no access here. Ask the aid office."))
    return user


@transaction.atomic
def allow(actor: User, staff: QuerySet[User]) -> None:
    require(actor, Role.OFFICE)
    for user in staff.filter(role__in=STAFF, campus_sign_on=None):
        CampusSignOn.objects.create(user=user)
        audit.record(actor, gettext_noop("Allowed campus sign-on"), user)


@transaction.atomic
def disallow(actor: User, user: User) -> None:
    require(actor, Role.OFFICE)
    if CampusSignOn.objects.filter(user=user).delete()[0]:
        audit.record(actor, gettext_noop("Stopped campus sign-on"), user)


def _verify(ticket: str, service: str) -> str:
    client = _client(service)
    try:
        with client.session:
            name, attributes, _proxy_ticket = client.verify_ticket(ticket)
    except (requests.RequestException, ParseError, LookupError, AttributeError, ValueError) as error:
        # The error's own text would hold the ticket.
        logger.warning("The CAS server gave no usable answer: %s", type(error).__name__)
        raise Refusal(gettext("The campus sign-on service did not answer. Try again later.")) from None
    if name and settings.CAS_ATTRIBUTE:
        name = (attributes or {}).get(settings.CAS_ATTRIBUTE)
    if not isinstance(name, str):
        raise Refusal(gettext("The campus sign-on service did not confirm who you are. Try again."))
    return name.strip()


def _client(service: str) -> cas.CASClient:
    # `renew` asks for the password each time, so the next person at a shared computer is not let in. The
    # library leaves it out when it checks the ticket, and sets no timeout.
    session = requests.Session()
    session.params = {"renew": "true"}
    session.request = partial(session.request, timeout=TIMEOUT_SECONDS)  # type: ignore[method-assign]
    return cas.CASClient(
        version=settings.CAS_VERSION,
        server_url=f"{settings.CAS_URL}/",
        service_url=service,
        renew=True,
        session=session,
    )
