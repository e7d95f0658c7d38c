"""One screening of a round: from students, their evidence and a list, to estimates, flags and reasons."""

from hardship.screening.answers import Answers
from hardship.screening.run import Screening, screen

__all__ = ["Answers", "Screening", "screen"]
