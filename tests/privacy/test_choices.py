from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.accounts.models import AuditEntry
from apps.awards.subsidy.services import set_opt_out
from apps.campus.students import set_card_consent
from apps.privacy import audit_search
from tests.questionnaires import applicants


def test_the_audit_log_does_not_tell_staff_who_refused(campus, browse):
    client, before = browse(campus.office), AuditEntry.objects.count()
    for declined in (True, False):
        set_card_consent(campus.student, declined=declined)
    set_opt_out(campus.student, opted_out=True)
    assert AuditEntry.objects.count() == before + 3
    assert audit_search.search().count() == before
    assert not audit_search.search(student="S1", action="Declined card analysis").exists()
    assert "card analysis" not in client.get(reverse("privacy:audit_log")).text


def test_starting_to_apply_locks_rows_in_the_order_that_a_run_does(campus):
    applicants.start(campus)
    with CaptureQueriesContext(connection) as queries:
        applicants.start(campus)
    steps = ('UPDATE "campus_round"', 'UPDATE "campus_student"', 'SELECT "questionnaires_application"')
    taken = [step for query in queries for step in steps if query["sql"].startswith(step)]
    assert tuple(dict.fromkeys(taken)) == steps
