"""What differs between a run and the round's one before it."""

from collections import defaultdict
from dataclasses import dataclass

from django.utils.translation import gettext

from apps.screening.labels import INPUTS
from apps.screening.models import Run
from apps.screening.verdicts import basis, order_key, pool_title
from apps.screening.wording import FLAGS
from hardship.vocabulary import Pool


@dataclass(frozen=True)
class Change:
    name: str
    before: str
    now: str
    new: int | None = None
    dropped: int | None = None


@dataclass(frozen=True)
class Changes:
    previous: Run
    inputs: list[str]
    rows: list[Change]


def changes_since_previous(run: Run) -> Changes | None:
    previous = Run.objects.filter(round=run.round_id, pk__lt=run.pk).defer("peers").first()
    if previous is None:
        return None
    rows = [Change(gettext("Screened"), f"{previous.report['scored']:,}", f"{run.report['scored']:,}")]
    for pool in Pool:
        if (aucs := [_auc(previous, pool), _auc(run, pool)]) != ["–", "–"]:
            name = gettext("Agreement (AUC): %(pool)s") % {"pool": pool_title(run.report, pool)}
            rows.append(Change(name, aucs[0], aucs[1]))
    before, now = _flagged(previous), _flagged(run)
    for flag, words in FLAGS.items():
        if (old := before[flag]) | (new := now[flag]):
            rows.append(
                Change(str(words.label), f"{len(old):,}", f"{len(new):,}", len(new - old), len(old - new))
            )
    inputs = [str(name) for key, name in INPUTS.items() if previous.inputs.get(key) != run.inputs.get(key)]
    return Changes(previous, inputs, rows)


def _auc(run: Run, pool: Pool) -> str:
    methods = run.report["measured"].get(basis(run.report, pool), {}).get("methods", {})
    own = methods.get(order_key(run.report, pool))
    return f"{own['auc']:.2f}" if own else "–"


def _flagged(run: Run) -> dict[str, set[int]]:
    flagged = defaultdict(set)
    for flag, enrolment in run.flags.values_list("flag", "enrolment"):
        flagged[flag].add(enrolment)
    return flagged
