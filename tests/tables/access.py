from django.conf import settings

from tests.roles import OFFICE
from tests.tables.importing import run_import


def urls(campus):
    upload = run_import(campus.office, "card-numbers", "学号,卡号\nS1,901\n").pk
    (settings.DATA_DIR / "samples").mkdir()
    (settings.DATA_DIR / "samples" / "roster.csv").write_text("学号\nS1\n")
    return {
        "tables:index": (OFFICE,),
        "tables:new": (OFFICE, "roster"),
        "tables:sample": (OFFICE, "roster", "roster.csv"),
        "tables:detail": (OFFICE, upload),
        "tables:left_out": (OFFICE, upload),
        "tables:discard": (OFFICE, upload),
        "tables:undo": (OFFICE, upload),
    }
