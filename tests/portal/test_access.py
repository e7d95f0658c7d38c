"""Every URL, tried as every role.

Each `tests/**/access.py` has `urls(campus)`, which makes what its pages need and returns, by URL name,
who may open it and then its arguments.
"""

from copy import deepcopy
from http.cookies import SimpleCookie
from importlib import import_module
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from apps.accounts.models import AuditEntry, Role, User
from apps.campus.models import Student
from tests.roles import ANYONE

TESTS = Path(__file__).parents[1]
FOLDERS = sorted(".".join(path.parent.relative_to(TESTS).parts) for path in TESTS.rglob("access.py"))


def listed(folder, campus):
    return import_module(f"tests.{folder}.access").urls(campus)


def names(resolver, prefix=""):
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            yield from names(pattern, f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix)
        else:
            yield f"{prefix}{pattern.name}"


def is_let_in(client, method, url):
    with transaction.atomic():
        logged = AuditEntry.objects.count()
        response = client.generic(method, url)
        to_sign_in = response.get("Location", "").startswith(f"{reverse('accounts:sign_in')}?next=")
        refused = to_sign_in or response.status_code in (401, 403, 404, 405)
        assert not refused or AuditEntry.objects.count() == logged, f"{method} {url} acted, then refused"
        transaction.set_rollback(True)
    return not refused


def test_every_url_is_listed(campus):
    known = set()
    for folder in FOLDERS:
        with transaction.atomic():
            known |= set(listed(folder, campus))
            transaction.set_rollback(True)
    assert set(names(get_resolver())) == known


@pytest.mark.parametrize("folder", FOLDERS)
def test_each_url_lets_in_its_roles_and_no_others(folder, campus, browse):
    campus.other_student = User.objects.create(username="other_student", role=Role.STUDENT)
    Student.objects.filter(enrolments=campus.other).update(user=campus.other_student)
    sessions = {who: browse(getattr(campus, who)).cookies for who in ANYONE - {"anonymous"}}
    client = Client()
    for name, (allowed, *arguments) in listed(folder, campus).items():
        url, let_in = reverse(name, args=arguments), set()
        for who in ANYONE:
            client.cookies = deepcopy(sessions.get(who, SimpleCookie()))
            if [method for method in ("GET", "POST") if is_let_in(client, method, url)]:
                let_in.add(who)
        assert let_in == allowed, name
