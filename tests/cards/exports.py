"""Card exports to import, and the figures that they give."""

import csv
from datetime import date
from pathlib import Path

from apps.cards.holdings import latest_year
from apps.cards.spending import spending_of
from apps.cards.store import open_transactions
from hardship.vocabulary import MealHours

SAMPLES = Path(__file__).parents[1] / "samples"
CLEAN = (SAMPLES / "cards" / "clean.csv").read_text(encoding="utf-8")
HEADINGS = "学号,交易时间,交易类型,交易金额,商户名称"

with (SAMPLES / "expected-behaviour.csv").open(encoding="utf-8") as _stream:
    EXPECTED = {number: tuple(map(float, row)) for number, *row in list(csv.reader(_stream))[1:]}


def export(*rows, headings=HEADINGS):
    return "\n".join([headings, *rows]) + "\n"


def figures(numbers=EXPECTED):
    """Each student's spend, meals and meal price."""
    return spending_of(numbers, latest_year() or (date.min, date.max), MealHours())


def counted(columns="student, moment::VARCHAR, kind, fen", numbers=None):
    with open_transactions(numbers) as con:
        return con.execute(f"SELECT {columns} FROM transactions ORDER BY ALL").fetchall()
