"""Runs with chosen results, for tests of what happens after screening."""

from apps.committee.models import CommitteeList, Listing
from apps.screening.models import RaisedFlag, Result, Run

REASON = {"figure": "meal_price", "value": 6.1, "peers": 8.6, "raises": True}


def give_level(enrolment, rank):
    """As an imported list would."""
    CommitteeList.objects.update_or_create(round=enrolment.round, defaults={"imported": True})
    level = enrolment.round.levels.get(rank=rank)
    Listing.objects.update_or_create(enrolment=enrolment, defaults={"level": level})


def publish(round, findings):
    report = {
        "method": "rule",
        "students": len(findings),
        "scored": len(findings),
        "trained_on": 0,
        "groups": [],
        "unassessed_colleges": [],
        "agreement": {},
        "features": [],
        "relabelled": {"to_hardship": 0, "from_hardship": 0},
        "pools": {
            "cards": {"method": "rule", "ordered_by": "kmeans", "students": len(findings), "trained_on": 0},
            "answers": {"method": "none", "students": 0, "trained_on": 0, "taught_by": None, "questions": []},
        },
        "measured": {},
        "fairness": {},
        "relabelling": [],
    }
    peers = {"2023": {"figures": {"meal_price": 8.6}, "monthly": {"2024-09": 8.5}}}
    run = Run.objects.create(round=round, settings={"seed": 0}, inputs={}, report=report, peers=peers)
    for enrolment, fields in findings.items():
        listing = Listing.objects.filter(enrolment=enrolment, level__isnull=False).first()
        found = {
            "pool": "cards" if fields.get("rank") else "",
            "evidence": ["cards"],
            "reasons": [REASON],
            "figures": {"meal_price": 6.1},
            "monthly": [["2024-09", 300.0, 50, 6.1]],
            **fields,
        }
        flags = found.pop("flags", [])
        result = Result.objects.create(
            run=run,
            enrolment=enrolment,
            year_group="2023",
            assessed=True,
            listed_rank=listing.level.rank if listing else 0,
            **found,
        )
        RaisedFlag.objects.bulk_create(RaisedFlag.on(result, flag) for flag in flags)
    return run
