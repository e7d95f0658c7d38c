from tests.roles import OFFICE, OWN_STAFF, STAFF
from tests.runs import publish


def urls(campus):
    publish(campus.round, {campus.own: {"rank": 1, "flags": ["overlooked"]}})
    return {
        "review:board": (STAFF,),
        "review:export": (STAFF,),
        "review:table": (STAFF,),
        "review:confirm": (STAFF,),
        "review:progress": (STAFF,),
        "review:stages": (OFFICE, campus.round.pk),
        "review:evidence": (OWN_STAFF, campus.own.pk),
        "review:case": (OWN_STAFF, campus.own.pk),
    }
