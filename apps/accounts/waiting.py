from dataclasses import dataclass


@dataclass(frozen=True)
class Waiting:
    """Work that a user's home page points to. Each app's `waiting.py` finds its own."""

    label: str
    count: int
    href: str
    overdue: bool = False
