from apps.accounts.services import setup_token
from tests.roles import ANYONE, NOBODY, OFFICE, SIGNED_IN


def urls(campus):
    return {
        "set_language": (ANYONE,),
        "accounts:sign_in": (ANYONE,),
        "accounts:sign_out": (SIGNED_IN,),
        "accounts:setup": (NOBODY, setup_token()),
        "accounts:password": (SIGNED_IN,),
        "accounts:audit_log": (OFFICE,),
    }
