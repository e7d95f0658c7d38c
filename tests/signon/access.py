from tests.roles import NOBODY, OFFICE, STAFF


def urls(campus):
    return {
        # These two exist only where a CAS server is configured: see test_campus_accounts.py.
        "signon:to_campus": (NOBODY,),
        "signon:from_campus": (NOBODY, "state"),
        "signon:second_factor": (STAFF,),
        "signon:staff": (OFFICE,),
        "signon:allow_all": (OFFICE,),
        "signon:change": (OFFICE, campus.counsellor.pk),
    }
