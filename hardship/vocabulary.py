"""Words that the mathematics shares with its callers. Importing them loads no numeric library."""

from dataclasses import dataclass
from enum import StrEnum


class RowKind(StrEnum):
    """The card rows that count. Card administration and unclassified rows never get this far."""

    PURCHASE = "purchase"
    REFUND = "refund"
    TOPUP = "topup"
    SUBSIDY = "subsidy"


class MerchantKind(StrEnum):
    MEALS = "meals"
    # Counts as meals but is never a named feature: a halal canteen would stand in for religion.
    PRIVATE_MEALS = "private_meals"
    SHOP = "shop"
    LIBRARY = "library"
    # Counts as spend in exports, and never enters the need estimate.
    HEALTH = "health"
    OTHER = "other"


class Flag(StrEnum):
    OVERLOOKED = "overlooked"
    LEVEL_LOW = "level_low"
    SECOND_LOOK = "second_look"


@dataclass(frozen=True)
class MealHours:
    """Each meal's first hour, and the hour by which it is over."""

    breakfast: tuple[int, int] = (5, 10)
    lunch: tuple[int, int] = (10, 15)
    dinner: tuple[int, int] = (16, 20)
