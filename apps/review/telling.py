from collections.abc import Sequence

from apps.accounts.models import User
from apps.review.models import Decision


def tell_of(actor: User, decisions: Sequence[Decision]) -> None:
    """Tell whoever these decisions hand work to."""
