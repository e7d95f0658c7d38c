"""Card rows for tests: a few written out, or a small campus whose listed students eat cheaply."""

import duckdb
import numpy as np
import pandas as pd

from hardship.cards.behaviour import measure_behaviour
from hardship.vocabulary import MealHours, MerchantKind

KINDS = {
    "canteen": MerchantKind.MEALS,
    "halal": MerchantKind.PRIVATE_MEALS,
    "shop": MerchantKind.SHOP,
    "library": MerchantKind.LIBRARY,
    "clinic": MerchantKind.HEALTH,
}
COLUMNS = ["student", "moment", "kind", "fen", "merchant"]


def rows(*given):
    return pd.DataFrame(given, columns=COLUMNS).astype({"moment": "datetime64[s]"})


def connect(table, threads=1):
    con = duckdb.connect(config={"threads": threads})
    con.register("given", table if "category" in table else table.assign(category=None))
    con.execute("""
        CREATE VIEW transactions AS
        SELECT student::VARCHAR AS student, moment::TIMESTAMP AS moment, kind::VARCHAR AS kind,
               fen::BIGINT AS fen, merchant::VARCHAR AS merchant, category::VARCHAR AS category
        FROM given
    """)
    return con


def measure(table, threads=1):
    return measure_behaviour(connect(table, threads), KINDS, MealHours())


def make_campus(size, days=28):
    """The `students` table and their card rows, in two colleges and two year groups."""
    random = np.random.default_rng(size)
    hardship = random.normal(size=size)
    level = np.digitize(hardship + random.normal(0, 0.7, size), [0.6, 1.1, 1.6])
    students = pd.DataFrame(
        {
            "college": random.choice(["Arts", "Science"], size),
            "entry_year": pd.array(random.choice([2022, 2023], size), "Int64"),
            "label": pd.array(level, "Int64"),
            "listed_level": level,
            "prompted": False,
            "excused": False,
        },
        index=[f"{number:04}" for number in range(size)],
    )
    who, day, hour = (each.ravel() for each in np.meshgrid(range(size), range(days), [7, 12, 17, 21]))
    minutes = day * 1440 + hour * 60 + random.integers(60, size=len(who))
    price = np.where(hour == 7, 3, 8) * np.exp(random.normal(-0.2 * hardship[who], 0.3))
    table = pd.DataFrame(
        {
            "student": students.index[who],
            "moment": np.datetime64("2024-09-02T00:00:00") + minutes.astype("timedelta64[m]"),
            "kind": "purchase",
            "fen": (2 * price).round().astype(int) * 50,
            "merchant": np.where(hour == 21, "shop", "canteen"),
        }
    )
    return students, table[random.random(len(who)) < 0.65 + 0.05 * hardship[who]]


def with_list(students, levels):
    return students.assign(label=levels, listed_level=levels)


def make_sheets(levels, seed=0):
    """A sheet for each student. Income, debt and troubles follow their level; the rest is noise."""
    random, size = np.random.default_rng(seed), len(levels)
    hardship = np.minimum(levels.to_numpy(float), 1) + 0.3 * levels.to_numpy(float)
    signs = hardship + random.normal(0, 0.8, (3, size))
    sheets = pd.DataFrame(
        {
            "income": (9000 * np.exp(-signs[0])).round(-1),
            "debt": np.where(signs[1] > 1, "yes", "no"),
            "troubles": [["flood", "illness"][: int(sign > 0.8) + int(sign > 2)] for sign in signs[2]],
            **{f"other_{number}": random.choice(list("abc"), size) for number in range(6)},
        },
        index=levels.index,
    )
    return sheets.assign(income=sheets["income"].mask(random.random(size) < 0.05))
