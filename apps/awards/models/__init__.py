from apps.awards.models.payments import Payable, Payment
from apps.awards.models.programmes import HOLDS_A_PLACE, Award, AwardState, Programme, Quota, Tier, Unit
from apps.awards.models.subsidy import Nominee, NomineeState, OptOut, SubsidyMonth

__all__ = [
    "HOLDS_A_PLACE",
    "Award",
    "AwardState",
    "Nominee",
    "NomineeState",
    "OptOut",
    "Payable",
    "Payment",
    "Programme",
    "Quota",
    "SubsidyMonth",
    "Tier",
    "Unit",
]
