from tests.roles import ANYONE, SIGNED_IN, STUDENTS


def urls(campus):
    return {"home": (SIGNED_IN,), "health": (ANYONE,), "card_consent": (STUDENTS,)}
