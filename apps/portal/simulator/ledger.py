"""A block's whole card history: purchases, the money that pays for them, and the card system's own rows."""

import numpy as np
import pandas as pd

from .academic_year import DAY, Calendar
from .purchases import make_purchases
from .rows import RowType, balance_changes, make_rows, seconds

UNTYPED_SHARE = 0.0025
REFUNDED_SHARE = 0.001
SUBSIDY_FEN = 8000
REPLACEMENT_FEE_FEN = 2000
OPENING_BALANCE_FEN = 6000
TOPUP_SHARES = {5000: 0.22, 10000: 0.5, 20000: 0.22, 30000: 0.06}


def make_ledger(habits: pd.DataFrame, calendar: Calendar, rng: np.random.Generator) -> pd.DataFrame:
    """Rows in order of holder and time, each with the balance that it leaves."""
    purchases = make_purchases(habits, calendar, rng)
    refunds = purchases.sample(frac=REFUNDED_SHARE, random_state=rng)
    refunds = refunds.assign(second=refunds["second"] + 90, row_type=RowType.REFUND)
    purchases.loc[rng.random(len(purchases)) < UNTYPED_SHARE, "row_type"] = RowType.UNTYPED

    rows = _in_order(purchases, refunds, _subsidies(habits, calendar), *_lost_cards(habits, calendar))
    rows = _in_order(_topups(rows, rng), rows)
    return rows.assign(balance=_balances(rows))


def _in_order(*parts: pd.DataFrame) -> pd.DataFrame:
    """Rows of the same second keep the order in which they were given."""
    rows = pd.concat(parts, ignore_index=True)
    moment = (rows["holder"].to_numpy() << 40) + rows["second"].to_numpy()
    return rows.take(np.argsort(moment, kind="stable")).reset_index(drop=True)


def _balances(rows: pd.DataFrame) -> "pd.Series[int]":
    return pd.Series(balance_changes(rows)).groupby(rows["holder"]).cumsum() + OPENING_BALANCE_FEN


def _subsidies(habits: pd.DataFrame, calendar: Calendar) -> pd.DataFrame:
    paydays = calendar.in_term & np.array([day.day == 10 for day in calendar.dates])
    arrived = np.arange(len(paydays)) >= habits[["arrival_day"]].to_numpy()
    holder, day = np.nonzero(habits[["subsidised"]].to_numpy() & paydays & arrived)
    return make_rows(holder, seconds(day, 6), SUBSIDY_FEN, row_type=RowType.SUBSIDY)


def _lost_cards(habits: pd.DataFrame, calendar: Calendar) -> list[pd.DataFrame]:
    holder = np.flatnonzero(habits["card_lost_on"].between(habits["arrival_day"], len(calendar.dates) - 1))
    midnight = habits["card_lost_on"].to_numpy()[holder] * DAY
    return [
        make_rows(holder, midnight - 3600, 0, row_type=RowType.CARD_LOST),
        make_rows(holder, midnight + 6 * 3600, REPLACEMENT_FEE_FEN, row_type=RowType.CARD_REPLACED),
    ]


def _topups(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """A top-up just before each purchase that the card could not otherwise pay for."""
    shortfall = (-_balances(rows)).groupby(rows["holder"]).cummax().clip(lower=0)
    holder = rows["holder"].to_numpy()
    holders = holder.max(initial=0) + 1
    most_shortfall = shortfall.to_numpy().max(initial=0)

    # Draw more top-ups than anyone can need. Spacing the holders' running totals apart lets one search
    # find the row at which each top-up falls due.
    draws = most_shortfall // min(TOPUP_SHARES) + 1
    fen = rng.choice(list(TOPUP_SHARES), (holders, draws), p=list(TOPUP_SHARES.values()))
    spacing = draws * max(TOPUP_SHARES)
    paid_before = (fen.cumsum(axis=1) - fen + spacing * np.arange(holders)[:, None]).ravel()
    due = np.searchsorted(shortfall.to_numpy() + spacing * holder, paid_before, side="right")
    needed = np.append(holder, -1)[due] == np.repeat(np.arange(holders), draws)
    due = due[needed]
    return make_rows(
        holder[due],
        rows["second"].to_numpy()[due] - 1,
        fen.ravel()[needed],
        row_type=rng.choice([RowType.CASH_TOPUP, RowType.BANK_TOPUP], len(due)),
    )
