"""Deleting a round that has had its time, with the leavers who are in no other."""

from django.db import transaction
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.models import User
from apps.accounts.refusal import Refusal
from apps.awards.models import Award, Nominee, Payment
from apps.campus.models import Enrolment, Round, Status, Student
from apps.committee.models import ImportedList, Listing
from apps.privacy.erasure.services import erase
from apps.questionnaires.models import FormVersion
from apps.questionnaires.office.models import PointsSheet
from apps.review.models import Decision
from apps.screening.models import Run
from apps.tables.models import Import, Stage


def delete_round(round: Round) -> None:
    elsewhere = Enrolment.objects.exclude(round=round).values("student")
    leavers = Student.objects.filter(status=Status.LEFT, enrolments__round=round).exclude(pk__in=elsewhere)

    def first() -> None:
        if not Round.objects.filter(pk=round.pk, closed_at=round.closed_at).update(closed_at=round.closed_at):
            raise Refusal(gettext("The data changed during the erasure. Nothing was erased. Try again."))
        audit.record(User.operator(), gettext_noop("Deleted an old round"), round, leavers=leavers.count())
        _delete(round)

    erase(leavers, transaction.atomic, first)


def _delete(round: Round) -> None:
    for model in (Award, Nominee, Decision, Listing):
        model._base_manager.filter(enrolment__round=round).delete()
    Payment.objects.filter(programme__round=round).delete()
    Payment.objects.filter(month__round=round).delete()
    round.programmes.all().delete()
    round.enrolments.all().delete()
    ImportedList.objects.filter(round=round).delete()
    # By time too, since a round can be renamed and its name given to a later one.
    Import.objects.filter(round_name=round.name, stage=Stage.DONE, created_at__lt=round.closed_at).delete()
    Run.objects.filter(taught_by=round).update(taught_by=None)
    _hand_down(round)
    Round.objects.filter(pk=round.pk).delete()


def _hand_down(round: Round) -> None:
    """Later rounds use this one's form and points sheet until they have their own."""
    if heir := Round.objects.exclude(pk__in=Round.objects.up_to(round)).last():
        if not heir.form_versions.exists():
            FormVersion.objects.filter(round=round).update(round=heir)
        if not PointsSheet.objects.filter(round=heir).exists():
            PointsSheet.objects.filter(round=round).update(round=heir)
