"""Shares with their 95% intervals. Importing this loads no numeric library."""

from math import hypot, sqrt
from statistics import NormalDist

# Nothing is said of fewer students than this.
SMALLEST_GROUP = 10
Z = NormalDist().inv_cdf(0.975)


def share_of(count: float, total: int) -> dict[str, float]:
    """Wilson's interval, which stays sound for small groups and near 0 and 1."""
    centre = (count + Z**2 / 2) / (total + Z**2)
    margin = Z * sqrt(max(count * (total - count), 0) / total + Z**2 / 4) / (total + Z**2)
    return {"share": count / total, "low": max(centre - margin, 0.0), "high": min(centre + margin, 1.0)}


def clearly_above(first: dict[str, float], second: dict[str, float]) -> bool:
    """Whether Newcombe's interval for the difference of two independent shares lies above zero."""
    doubt = hypot(first["share"] - first["low"], second["high"] - second["share"])
    return first["share"] - second["share"] > doubt
