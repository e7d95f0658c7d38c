"""What an office can set about a screening. Importing this loads no numeric library."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Settings:
    levels: int
    seed: int = 0
    # Of each college and year group.
    overlooked_share: float = 0.05
    # Of all students, for the other flags together.
    other_flags_share: float = 0.02
    second_look_from_cards: bool = False
    # Whether this round's list is complete.
    list_complete: bool = False
    # The office's word on which year groups the list covers, by year of entry ("" for no year).
    assessed: Mapping[str, bool] = field(default_factory=dict)
