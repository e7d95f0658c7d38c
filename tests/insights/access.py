from apps.insights.models import Response
from tests.roles import OFFICE, STAFF, STUDENT


def urls(campus):
    Response.objects.create(enrolment=campus.own, answers={})
    return {
        "insights:patterns": (STAFF,),
        "insights:segments": (STAFF,),
        "insights:forecast": (STAFF,),
        "insights:start": (STAFF, campus.round.pk, "patterns"),
        "insights:progress": (STAFF, campus.round.pk, "patterns"),
        "insights:export": (STAFF, campus.round.pk, "patterns"),
        "insights:set_open": (OFFICE, campus.round.pk),
        "insights:answer": (STUDENT, campus.own.pk),
        "insights:withdraw": (STUDENT, campus.own.pk),
    }
