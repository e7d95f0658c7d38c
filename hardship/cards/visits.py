"""The one place where card rows become meals and other visits."""

from dataclasses import asdict

from hardship.vocabulary import CANTEENS, MealHours, MerchantKind, RowKind

# A condition on a row of `merchant_kinds`.
IS_CANTEEN = f"sells IN {tuple(map(str, CANTEENS))}"
# Conditions on a row of `visits`. A sitting that was wholly refunded is no meal.
IS_MEAL = "(purpose IN ('breakfast', 'lunch', 'dinner') AND fen > 0)"
IS_MAIN_MEAL = "(purpose IN ('lunch', 'dinner') AND fen > 0)"
IS_SPENDING = "(purpose <> 'topup')"


def visits_query(hours: MealHours) -> str:
    """A row for each student, day and purpose, so that the swipes of one sitting are one meal.

    `purpose` is a meal's name, `snack` (a canteen outside meal hours), `topup`, or another merchant kind.
    `fen` is net of refunds, and `minute` is the first purchase's, from midnight. Subsidies stop here.
    Needs `merchant_kinds`.
    """
    sittings = asdict(hours)
    # Grouping by an enumeration, and filtering on it, take half the time that they do with text.
    purpose = f"ENUM{(*sittings, 'snack', 'topup', *map(str, MerchantKind))}"
    by_hour = " ".join(
        f"WHEN clock >= {60 * first:d} AND clock < {60 * over:d} THEN '{meal}'::{purpose}"
        for meal, (first, over) in sittings.items()
    )
    return f"""
        SELECT student, moment::DATE AS day,
               CASE WHEN kind = '{RowKind.TOPUP}' THEN 'topup'::{purpose}
                    WHEN sells_meals THEN CASE {by_hour} ELSE 'snack'::{purpose} END
                    ELSE coalesce(sells, '{MerchantKind.OTHER}'::{purpose}) END AS purpose,
               sum(if(kind = '{RowKind.REFUND}', -fen, fen))::BIGINT AS fen,
               sum((kind <> '{RowKind.REFUND}')::INTEGER)::INTEGER AS swipes,
               min(if(kind = '{RowKind.PURCHASE}', clock, NULL)) AS minute
        FROM (SELECT *, (epoch_us(moment) // 60000000 % 1440)::SMALLINT AS clock FROM transactions)
        LEFT JOIN (
            SELECT merchant, {IS_CANTEEN} AS sells_meals, sells::{purpose} AS sells FROM merchant_kinds
        ) USING (merchant)
        WHERE kind <> '{RowKind.SUBSIDY}'
        GROUP BY ALL
    """
