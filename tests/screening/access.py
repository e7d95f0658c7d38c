from tests.roles import OFFICE
from tests.runs import publish


def urls(campus):
    run = publish(campus.round, {campus.own: {"rank": 1}})
    return {
        "screening:index": (OFFICE,),
        "screening:run": (OFFICE, run.pk),
        "screening:section": (OFFICE, run.pk, "fairness"),
        "screening:start_study": (OFFICE, run.pk),
        "screening:start": (OFFICE, campus.round.pk),
        "screening:options": (OFFICE, campus.round.pk),
        "screening:list_completeness": (OFFICE, campus.round.pk),
    }
