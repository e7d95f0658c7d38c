from apps.accounts.notifications import notify
from apps.accounts.services import setup_token
from tests.roles import ANYONE, NOBODY, SIGNED_IN, STUDENT


def urls(campus):
    notify([campus.student], "Something needs you.", "/")
    return {
        "accounts:notifications": (SIGNED_IN,),
        "accounts:read_notifications": (SIGNED_IN,),
        "accounts:notification": (STUDENT, campus.student.notifications.first().pk),
        "set_language": (ANYONE,),
        "accounts:sign_in": (ANYONE,),
        "accounts:sign_out": (SIGNED_IN,),
        "accounts:setup": (NOBODY, setup_token()),
        "accounts:password": (SIGNED_IN,),
    }
