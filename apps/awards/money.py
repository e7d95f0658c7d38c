"""Money is integer fen everywhere but in what people type and read."""

from decimal import Decimal
from typing import Any

from django import forms

MOST_YUAN = 10**10


def in_yuan(fen: int) -> Decimal:
    return Decimal(fen) / 100


def yuan(fen: int) -> str:
    whole, rest = divmod(fen, 100)
    return f"¥{whole:,}.{rest:02}" if rest else f"¥{whole:,}"


class YuanField(forms.DecimalField):
    """Typed in yuan; its initial and cleaned values are fen."""

    def __init__(self, *, min_value: Decimal | int = Decimal("0.01"), **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=MOST_YUAN, decimal_places=2, **options)

    def prepare_value(self, value: Any) -> Any:
        return in_yuan(value) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        amount = super().clean(value)
        return None if amount is None else int(amount * 100)
