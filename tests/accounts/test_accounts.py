import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from apps.accounts import audit, services
from apps.accounts.models import AuditEntry, Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import College

ADMIN = {"username": "first", "password1": "a long enough phrase", "password2": "a long enough phrase"}


def setup_link(token=None):
    return reverse("accounts:setup", args=[token or services.setup_token()])


def test_the_set_up_link_makes_one_admin_and_then_dies(db, client):
    sign_in_page = client.get(reverse("accounts:sign_in")).text
    assert "no office admin yet" in sign_in_page
    assert services.setup_token() not in sign_in_page

    assert client.post(setup_link(), ADMIN).url == reverse("privacy:basis")
    assert client.get(reverse("privacy:audit_log")).status_code == 200
    assert client.post(setup_link(), {**ADMIN, "username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "role")) == [("first", Role.OFFICE)]


def test_set_up_needs_the_token_and_a_sound_password(db, client):
    assert client.post(setup_link("0" * 32), ADMIN).status_code == 404
    assert "too short" in client.post(setup_link(), {**ADMIN, "password1": "abc", "password2": "abc"}).text
    assert not User.objects.exists()


def test_only_an_active_office_admin_manages_accounts(campus):
    campus.office.is_active = False
    for actor in (campus.college_staff, campus.counsellor, campus.student, campus.office):
        with pytest.raises(PermissionDenied):
            services.issue_password(actor, campus.outsider)
        with pytest.raises(PermissionDenied):
            services.save_account(actor, User(username="new", role=Role.OFFICE))


@pytest.mark.parametrize("change", [{"is_active": False}, {"role": Role.COUNSELLOR}])
def test_an_admin_cannot_shut_themselves_out(office, change):
    with pytest.raises(Refusal):
        services.save_account(
            office, User(pk=office.pk, username="office", **{"role": Role.OFFICE, **change})
        )


def test_the_audit_log_names_subjects_while_they_are_held(campus, browse):
    gone = College.objects.create(name="Dissolved")
    audit.record(User.operator(), "Changed a college", gone)
    audit.record(campus.counsellor, "Viewed a case", campus.own)
    gone.delete()
    page = browse(campus.office).get(reverse("privacy:audit_log")).text
    for expected in ("Student S1", "2024-2025", "Command line", "no longer held"):
        assert expected in page
    assert "Student S1" not in str(list(AuditEntry.objects.values()))


def test_the_audit_log_filters_by_person_and_action(campus, browse):
    audit.record(campus.counsellor, "Viewed a case", campus.own)
    client = browse(campus.office)

    def actions(**query):
        return [entry.action for entry in client.get(reverse("privacy:audit_log"), query).context["page"]]

    assert actions(q="COUNS") == ["Viewed a case"]
    assert actions(action="Created a round") == ["Created a round"]
    assert actions(q="nobody\0") == []
