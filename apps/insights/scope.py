"""Whose figures a viewer gets, and which stored report is theirs."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2s

from django.db.models import Q

from apps.accounts.models import User
from apps.campus.models import Enrolment, Round
from apps.campus.models.students import EnrolmentQuerySet
from apps.insights.models import Report, Topic
from apps.jobs.models import Job

AIDED = Q(listing__level__isnull=False)


@dataclass
class Scope:
    topic: Topic
    viewer: User
    round: Round

    @property
    def enrolments(self) -> EnrolmentQuerySet:
        return Enrolment.objects.visible_to(self.viewer).filter(round=self.round).current()

    @cached_property
    def ids(self) -> set[int]:
        return set(self.enrolments.values_list("pk", flat=True))

    @cached_property
    def digest(self) -> str:
        """Names this very set of students, so a report is found only while it is still the viewer's.

        The forecast needs the whole campus to learn from. It is made once, and narrowed as it is read.
        """
        if self.topic == Topic.FORECAST:
            return ""
        return blake2s(str(sorted(self.ids)).encode(), digest_size=16).hexdigest()

    @property
    def job_key(self) -> str:
        return f"{self.topic.job_kind}:{self.round.pk}:{self.digest}"

    def job(self) -> Job | None:
        return Job.objects.filter(key=self.job_key).order_by("-touched_at").first()

    def report(self) -> Report | None:
        return Report.objects.filter(topic=self.topic, round=self.round, scope=self.digest).first()

    def has_changed(self) -> bool:
        """Whether the viewer once had a report made for other students than today's."""
        own = Report.objects.filter(topic=self.topic, round=self.round, viewer=self.viewer.pk)
        return own.exclude(scope=self.digest).exists()
