"""What an analyst would write for a simulated export, knowing its encoding, columns and canteens."""

import numpy as np
import pandas as pd

NAMES = {
    "学号": "student",
    "交易时间": "moment",
    "交易类型": "type",
    "商户名称": "merchant",
    "消费方式": "category",
    "交易金额": "yuan",
}
MEAL_HOURS = [5, 10, 15, 16, 21]
MEALS = ["breakfast", "lunch", "snack", "dinner"]
# As in the product, so that both do the same work.
MOST_FRIENDS, MIN_MEETINGS, LARGEST_PARTY, MOST_MEALS = 10, 5, 6, 2_000_000


def read(path: str, encoding: str = "gbk") -> pd.DataFrame:
    rows = pd.read_csv(path, encoding=encoding, dtype={"学号": str}).rename(columns=NAMES)
    rows["moment"] = pd.to_datetime(rows["moment"])
    return rows.drop_duplicates()


def features(path: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = read(path)
    sales = rows.loc[rows["type"] == "POS消费", ["student", "moment", "merchant", "category", "yuan"]]
    del rows
    meals = _meals(sales[sales["category"] == "食堂"])
    queues = sales[sales["category"].isin(["食堂", "超市"])]
    weeks = (queues["moment"] - pd.Timestamp(0)).dt.days // 7
    return _habits(meals), _circles(queues[weeks % (1 + len(meals) // MOST_MEALS) == 0])


def _meals(sales: pd.DataFrame) -> pd.DataFrame:
    time = sales["moment"].dt
    sales = sales.assign(
        day=time.normalize(),
        minute=time.hour * 60 + time.minute,
        meal=pd.cut(time.hour, MEAL_HOURS, right=False, labels=MEALS),
    )
    sittings = sales[sales["meal"] != "snack"].groupby(["student", "day", "meal"], observed=True)
    return sittings.agg(yuan=("yuan", "sum"), minute=("minute", "min")).reset_index()


def _habits(meals: pd.DataFrame) -> pd.DataFrame:
    """Ma's four features."""
    breakfasts = meals[meals["meal"] == "breakfast"]
    shares = (breakfasts["minute"] // 30).groupby(breakfasts["student"]).value_counts(normalize=True)
    first_meals = meals.groupby(["student", "day"])["minute"].min()
    return pd.DataFrame(
        {
            "meal_price": meals[meals["meal"] != "breakfast"].groupby("student")["yuan"].mean(),
            "meals_per_100_yuan": 100 / meals.groupby("student")["yuan"].mean(),
            "breakfast_entropy": -(shares * np.log2(shares)).groupby("student").sum(),
            "first_meal_hour": first_meals.groupby("student").mean() / 60,
        }
    )


def _circles(sales: pd.DataFrame) -> pd.DataFrame:
    """A self-join on the party that paid together, on whole numbers."""
    queues = pd.DataFrame(
        {
            "student": sales["student"].factorize()[0].astype("int32"),
            "counter": sales["merchant"].factorize()[0].astype("int16"),
            "moment": sales["moment"],
        }
    ).sort_values(["counter", "moment"])
    place = queues.groupby(["counter", queues["moment"].dt.floor("min")]).cumcount()
    queues["party"] = (place % LARGEST_PARTY == 0).cumsum().astype("int32")
    joined = queues[["student", "counter", "party"]].drop_duplicates()
    pairs = joined.merge(joined[["party", "student"]].rename(columns={"student": "friend"}), on="party")
    pairs = pairs[pairs["student"] != pairs["friend"]]
    at_counter = ["student", "counter"]
    met = pairs.groupby([*at_counter, "friend"], sort=False).size().reset_index(name="meetings")
    met = met.join(joined.groupby(at_counter).size().rename("visits"), on=at_counter)
    met["intimacy"] = met["meetings"] / met["visits"] / met.groupby(at_counter)["friend"].transform("size")
    totals = met.groupby(["student", "friend"], sort=False)[["meetings", "intimacy"]].sum()
    often = totals[totals["meetings"] >= MIN_MEETINGS].sort_values("intimacy", ascending=False)
    return often.groupby("student").head(MOST_FRIENDS)
