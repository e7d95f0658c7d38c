"""Words that the mathematics shares with its callers. Importing them loads no numeric library."""

from dataclasses import dataclass
from enum import StrEnum

# With fewer, a merchant's hours say nothing of what it sells. Customers are counted no further.
MIN_CUSTOMERS = 50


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


CANTEENS = (MerchantKind.MEALS, MerchantKind.PRIVATE_MEALS)


class Flag(StrEnum):
    OVERLOOKED = "overlooked"
    LEVEL_LOW = "level_low"
    SECOND_LOOK = "second_look"
    CHECK_ANSWERS = "check_answers"
    # These two follow from the records, with no model.
    NOT_REAPPLIED = "not_reapplied"
    SPECIAL_GROUP = "special_group"
    # Drawn by lot, for the other flags to be measured against.
    RANDOM_SAMPLE = "random_sample"


class Pool(StrEnum):
    """Applicants and the others are ranked and measured apart."""

    ANSWERS = "answers"
    CARDS = "cards"


class Check(StrEnum):
    """Why `check_answers` was raised."""

    CONTRADICTION = "contradiction"
    UNUSUAL = "unusual"
    IDENTICAL = "identical"


class Figure(StrEnum):
    """The summaries that a reason may name. Each is a column of `Behaviour.figures`.

    Rates count the term days of the months in which the student was on campus.
    """

    MEAL_PRICE = "meal_price"  # Mean lunch or dinner, yuan.
    BREAKFAST_PRICE = "breakfast_price"  # Mean breakfast, yuan.
    MEALS_PER_MONTH = "meals_per_month"  # Canteen meals per 30 term days.
    DAILY_SPEND = "daily_spend"  # Spending per term day, health aside, yuan.
    SHOP_SPEND = "shop_spend"  # Spending in shops per 30 term days, yuan.
    WEEKEND_SHARE = "weekend_share"  # Share of term-time weekend days with a canteen meal, 0 to 1.
    VACATION_SHARE = "vacation_share"  # Share of vacation days spent on campus, 0 to 1.
    TOPUP_SIZE = "topup_size"  # Mean top-up, yuan.


@dataclass(frozen=True)
class MealHours:
    """Each meal's first hour, and the hour by which it is over."""

    breakfast: tuple[int, int] = (5, 10)
    lunch: tuple[int, int] = (10, 15)
    dinner: tuple[int, int] = (16, 20)
