"""What the case page shows of a student's card use: summaries, beside the year group's."""

from typing import Any

from django.utils.translation import gettext, pgettext

from apps.screening.models import Result
from apps.screening.wording import FIGURES


def figure_rows(result: Result) -> list[tuple[str, str, str]]:
    peers = _peers(result).get("figures", {})
    return [
        (str(words.label), words.show(result.figures[figure]), words.show(peers.get(figure)))
        for figure, words in FIGURES.items()
        if result.figures.get(figure) is not None
    ]


def monthly_chart(result: Result) -> dict[str, Any] | None:
    if not result.monthly:
        return None
    peers = _peers(result).get("monthly", {})
    own = {month: (meals, price) for month, _spend, meals, price in result.monthly}
    months = sorted({*own, *peers})
    meals, prices = zip(*(own.get(month, (None, None)) for month in months), strict=True)
    return {
        "months": months,
        "meals": meals,
        "price": prices,
        "peerPrice": [peers.get(month) for month in months],
        "labels": {
            "meals": pgettext("count", "Meals"),
            "price": gettext("Lunch or dinner"),
            "peerPrice": gettext("Year group"),
        },
    }


def _peers(result: Result) -> dict[str, Any]:
    peers: dict[str, Any] = result.run.peers.get(result.year_group, {})
    return peers
