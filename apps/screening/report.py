"""The top of a run's report: what a director needs, in words."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext, ngettext

from apps.screening.changes import Changes, changes_since_previous
from apps.screening.inputs import current_versions
from apps.screening.labels import INPUTS, group_name, trait_value
from apps.screening.models import Run
from apps.screening.verdicts import Verdict, pool_title, verdicts
from apps.screening.wording import FLAGS, FlagWords
from hardship.vocabulary import Flag


def changed_inputs(run: Run, *, skip: Collection[str] = ()) -> list[str]:
    versions = current_versions(run.round, skip=skip)
    return [name for name in INPUTS if name in versions and run.inputs.get(name) != versions[name]]


@dataclass(frozen=True)
class Report:
    run: Run

    @property
    def verdicts(self) -> list[Verdict]:
        return verdicts(self.run.report)

    @property
    def flags(self) -> list[tuple[FlagWords, int]]:
        raised = Counter(self.run.flags.values_list("flag", flat=True))
        # Special groups come from the records, not from a run, and most runs draw no sample.
        optional = (Flag.SPECIAL_GROUP, Flag.RANDOM_SAMPLE)
        return [
            (words, raised[flag]) for flag, words in FLAGS.items() if raised[flag] or flag not in optional
        ]

    @property
    def groups(self) -> list[dict[str, Any]]:
        return [{**group, "name": group_name(group["key"])} for group in self.run.report["groups"]]

    @cached_property
    def changes(self) -> Changes | None:
        return changes_since_previous(self.run)

    @property
    def warnings(self) -> list[str]:
        """What the office must know before it trusts the queues."""
        report = self.run.report
        if not report["scored"]:
            return [gettext("No student has enough evidence to be screened. Check the round's card dates.")]
        sentences = []
        unassessed = [group["name"] for group in self.groups if not group["assessed"]]
        unassessed += report["unassessed_colleges"]
        if unassessed and any(pool["method"] == "model" for pool in report["pools"].values()):
            sentence = gettext(
                "Unassessed: %(groups)s. The list has almost nobody from there, so these students are "
                "screened, but teach the models nothing."
            )
            sentences.append(sentence % {"groups": gettext("; ").join(unassessed)})
        if unknown := report["students"] - report["scored"]:
            sentence = ngettext(
                "%(count)s student has too little evidence. That means unknown, not “not in need”.",
                "%(count)s students have too little evidence. That means unknown, not “not in need”.",
                unknown,
            )
            sentences.append(sentence % {"count": f"{unknown:,}"})
        return sentences

    @property
    def rates(self) -> list[dict[str, Any]]:
        """Every fairness rate that is shown beside another."""
        return [
            {"pool": pool, "outcome": outcome, "group": trait_value(trait, key), **rate}
            for pool, traits in self.run.report["fairness"].items()
            for trait, outcomes in traits.items()
            for outcome, groups in outcomes.items()
            if sum(map(bool, groups.values())) > 1
            for key, rate in groups.items()
            if rate
        ]

    @cached_property
    def gaps(self) -> list[str]:
        sentences = {
            "overlooked": gettext(
                "%(group)s (%(pool)s): %(share)s are flagged as overlooked, against %(others)s in the other "
                "groups."
            ),
            "other": gettext(
                "%(group)s (%(pool)s): %(share)s of those who applied or are listed have a flag other than "
                "overlooked, against %(others)s in the other groups."
            ),
            "missed": gettext(
                "%(group)s (%(pool)s): the order misses %(share)s of those listed, against %(others)s in the "
                "other groups."
            ),
        }
        return [
            sentences[rate["outcome"]]
            % {
                "group": rate["group"],
                "pool": pool_title(self.run.report, rate["pool"]),
                "share": f"{rate['share']:.0%}",
                "others": f"{rate['others']:.0%}",
            }
            for rate in sorted(self.rates, key=lambda rate: (rate["outcome"] != "missed", -rate["students"]))
            if rate["gap"]
        ]
