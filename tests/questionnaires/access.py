from tests.questionnaires.applicants import attach, send_back, start, submit
from tests.roles import OFFICE, OWN_STAFF, STAFF, STUDENT


def urls(campus):
    start(campus)
    file = attach(campus)
    submit(campus)
    send_back(campus)
    own, both = campus.own.pk, OWN_STAFF | STUDENT
    pages = {
        "progress": (STAFF,),
        "intake": (OFFICE, campus.round.pk),
        **dict.fromkeys(("application", "print", "attach"), (both, own)),
        **dict.fromkeys(("consent", "fill", "save", "submit", "withdraw"), (STUDENT, own)),
        **dict.fromkeys(("reveal", "return", "paper"), (OWN_STAFF, own)),
        **dict.fromkeys(("file", "detach"), (both, file.pk)),
    }
    return {f"questionnaires:{name}": page for name, page in pages.items()}
