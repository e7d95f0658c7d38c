from apps.jobs.services import start
from tests.roles import OFFICE


def urls(campus):
    job = start(campus.office, "screen", round_id=campus.round.pk).pk
    return {
        "jobs:index": (OFFICE,),
        "jobs:progress": (OFFICE, job),
        "jobs:cancel": (OFFICE, job),
        "jobs:retry": (OFFICE, job),
    }
