"""What has had its time at a given moment. The preview and the purge ask the same questions."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property

from django.db.models import Min, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from apps.accounts.models import AuditEntry, Notification
from apps.campus.models import Round
from apps.cards.holdings import latest_year
from apps.cards.models import CardFile
from apps.privacy import pairing
from apps.privacy.models import Retention
from apps.questionnaires.models import Attachment
from apps.screening.models import Run
from apps.tables.models import Import, Stage

NOTICE = timedelta(days=30)
FRESH_CARDS = timedelta(days=90)
MONTH = timedelta(days=365.25 / 12)


@dataclass(frozen=True)
class Due:
    periods: Retention
    at: datetime

    @classmethod
    def soon(cls) -> "Due":
        return cls(Retention.current(), timezone.now() + NOTICE)

    @property
    def uploads(self) -> QuerySet[Import]:
        made_before = self.at - timedelta(days=self.periods.upload_days)
        return Import.objects.filter(stage=Stage.DRAFT, created_at__lt=made_before)

    @cached_property
    def first_card_day(self) -> date:
        """The first of a month, so that files are rewritten monthly and not daily."""
        days = [self._ago(self.periods.card_months).date()]
        days.append(Round.objects.open().aggregate(first=Min("cards_from"))["first"] or date.max)
        # Such a round's first run will take the latest year held.
        if Round.objects.open().filter(cards_from=None).exists() and (year := latest_year()):
            days.append(year[0])
        return min(days).replace(day=1)

    @cached_property
    def card_rows(self) -> dict[CardFile, int]:
        first = self.first_card_day.isoformat()
        files = CardFile.objects.filter(upload__committed_at__lt=self.at - FRESH_CARDS)
        counts = {file: sum(n for day, n in file.rows_by_day.items() if day < first) for file in files}
        return {file: count for file, count in counts.items() if count}

    @property
    def attachments(self) -> QuerySet[Attachment]:
        closed_before = self._ago(self.periods.attachment_months)
        return Attachment.objects.filter(application__enrolment__round__closed_at__lt=closed_before)

    @property
    def rounds(self) -> QuerySet[Round]:
        """Never the latest, nor one from whose list an open round has learnt."""
        teaching = Run.objects.filter(round__closed_at=None, taught_by__isnull=False).values("taught_by")
        old = Round.objects.filter(closed_at__lt=self._ago(self.periods.round_months))
        return old.exclude(pk__in=teaching).exclude(pk__in=Round.objects.values("pk")[:1]).reverse()

    @property
    def notifications(self) -> QuerySet[Notification]:
        return Notification.objects.filter(at__lt=self._ago(self.periods.notification_months))

    @property
    def audit_entries(self) -> QuerySet[AuditEntry]:
        # The extra day covers a leap day.
        old = AuditEntry.objects.filter(at__lt=self._ago(self.periods.audit_months) - timedelta(days=1))
        return old.exclude(pk=pairing.noted_entry() or 0)

    def records(self) -> list[tuple[str, int]]:
        """What the office is warned of."""
        day = {"day": self.first_card_day}
        counts = [(gettext("Card transactions before %(day)s") % day, sum(self.card_rows.values()))]
        counts.append((gettext("Attached files of closed rounds"), self.attachments.count()))
        counts += [
            (gettext("Students' records in round %(round)s") % {"round": round}, round.enrolments.count())
            for round in self.rounds
        ]
        return [(label, count) for label, count in counts if count]

    def everything(self) -> list[tuple[str, int]]:
        routine = {
            gettext("Uploads that were never imported"): self.uploads,
            gettext("Notifications"): self.notifications,
            gettext("Audit entries"): self.audit_entries,
        }
        return self.records() + [(label, count) for label, rows in routine.items() if (count := rows.count())]

    def _ago(self, months: int) -> datetime:
        return self.at - months * MONTH
