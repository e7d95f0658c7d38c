"""Keeping each merchant's figures and inferred kind in step with the transactions."""

from django.db import transaction
from django.utils.translation import gettext_noop

from apps.cards.holdings import survey_is_current, transactions_version
from apps.cards.models import Merchant, MerchantSurvey
from apps.cards.summaries import summarised
from apps.jobs.work import Work
from hardship.cards.merchants import TALLIES, profile_merchants
from hardship.vocabulary import MerchantKind

_SURVEYED = ["category", "sales", "customers", "typical_fen", "mealtime_share", "inferred_kind", "basis"]


def merchant_kinds() -> dict[str, MerchantKind]:
    if not survey_is_current():
        _save(*_survey())
    return {merchant.name: merchant.kind for merchant in Merchant.objects.all()}


def survey_job(work: Work) -> None:
    work.progress(0.1, gettext_noop("Reading card transactions"))
    version, merchants = _survey()
    with work.publishing():
        _save(version, merchants)


def _survey() -> tuple[str, list[Merchant]]:
    version = transactions_version()
    with summarised("merchants", TALLIES) as (con, tallies):
        profiles = profile_merchants(con, tallies)
    merchants = [
        Merchant(
            name=name,
            category=profile.category or "",
            sales=profile.sales,
            customers=profile.customers,
            typical_fen=profile.mean_fen,
            mealtime_share=profile.mealtime_share,
            inferred_kind=profile.kind,
            basis=profile.basis,
        )
        for name, profile in profiles.items()
    ]
    return version, merchants


@transaction.atomic
def _save(version: str, merchants: list[Merchant]) -> None:
    MerchantSurvey.objects.update_or_create(pk=1, defaults={"version": version})
    Merchant.objects.update(sales=0, customers=0)
    Merchant.objects.bulk_create(
        merchants, batch_size=2000, update_conflicts=True, unique_fields=["name"], update_fields=_SURVEYED
    )
    # A correction outlives its merchant's rows, which may well be imported again.
    gone = set(Merchant.objects.filter(sales=0, corrected_kind="").values_list("name", flat=True))
    for name in gone - {merchant.name for merchant in merchants}:
        Merchant.objects.filter(name=name).delete()
