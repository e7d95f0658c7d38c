from tests.roles import OWN_STAFF, STAFF
from tests.runs import publish


def urls(campus):
    publish(campus.round, {campus.own: {"rank": 1, "flags": ["overlooked"]}})
    return {
        "review:board": (STAFF,),
        "review:export": (STAFF,),
        "review:case": (OWN_STAFF, campus.own.pk),
    }
