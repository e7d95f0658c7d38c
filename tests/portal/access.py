from tests.roles import SIGNED_IN, STUDENTS


def urls(campus):
    return {"home": (SIGNED_IN,), "card_consent": (STUDENTS,)}
