"""One screening of a round: from students, their behaviour and a list, to estimates, flags and reasons."""

from hardship.screening.run import Screening, screen

__all__ = ["Screening", "screen"]
