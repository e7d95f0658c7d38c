from apps.api import tokens
from apps.api.models import Push, Scope, Token
from tests.roles import NOBODY, OFFICE, OWN_STAFF, STAFF
from tests.runs import publish
from tests.tables.importing import run_import


def urls(campus):
    """With a session. test_tokens.py tries the same list with each kind of token."""
    run = publish(campus.round, {campus.own: {"rank": 1, "flags": ["overlooked"]}})
    upload = run_import(campus.office, "card-numbers", "学号,卡号\nS1,901\n")
    tokens.issue(campus.counsellor, "Class list", Scope.READ, 1)
    token = Token.objects.get(name="Class list")
    push = Push.objects.create(token=token, upload=upload)
    return {
        "api:reference": (STAFF,),
        "api:schema": (STAFF,),
        "api:tokens": (STAFF,),
        "api:revoke": (OFFICE | {"counsellor"}, token.pk),
        "api:students": (OFFICE,),
        "api:student": (OFFICE, campus.own.student_id),
        "api:enrolments": (STAFF,),
        "api:rounds": (STAFF,),
        "api:round": (STAFF, campus.round.pk),
        "api:results": (STAFF, campus.round.pk),
        "api:cases": (STAFF, campus.round.pk),
        "api:case": (OWN_STAFF, campus.own.pk),
        "api:decide": (OWN_STAFF, campus.own.pk),
        "api:imports": (OFFICE,),
        "api:import": (OFFICE, upload.pk),
        "api:answer": (OFFICE, upload.pk),
        "api:confirm": (OFFICE, upload.pk),
        "api:undo": (OFFICE, upload.pk),
        "api:pushes": (NOBODY,),
        "api:push": (NOBODY, push.pk),
        "api:jobs": (OFFICE,),
        "api:job": (OFFICE, upload.job_id),
        "api:cancel": (OFFICE, upload.job_id),
        "api:retry": (OFFICE, upload.job_id),
        "api:runs": (OFFICE,),
        "api:run": (OFFICE, run.pk),
    }
