"""The data folder, read once and screened with default settings."""

import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import pandas as pd

from hardship.cards.behaviour import Behaviour
from hardship.screening import Answers, Screening, screen
from hardship.screening.features import CardFeatures, card_features
from hardship.settings import Settings
from hardship.vocabulary import MealHours

LEVELS = {"一般困难": 1, "困难": 2, "特别困难": 3}
SETTINGS = Settings(levels=len(LEVELS), list_complete=True)
# Each survey's columns that give the sex of whoever answered, which models may not use.
SURVEYS = {"colombia": ["GENDER"], "costa-rica": ["male", "female"]}
# The campus's later intakes have no list.
LAST_ASSESSED = 2012


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, index_col=0, converters={0: str})


def read_levels(path: Path) -> pd.Series:
    return read(path).iloc[:, 0].map(LEVELS).fillna(0).astype(int)


def students_with(levels: pd.Series) -> pd.DataFrame:
    students = pd.DataFrame({"label": levels, "listed_level": levels, "prompted": False, "excused": False})
    return students.assign(college=None, entry_year=None)


def screen_sheets(sheets: pd.DataFrame, levels: pd.Series) -> Screening:
    return screen(students_with(levels), None, SETTINGS, answers=Answers(sheets))


@dataclass
class Data:
    folder: Path

    def survey(self, name: str) -> tuple[pd.DataFrame, pd.Series]:
        sheets = read(self.folder / name / "answers.csv").drop(columns=SURVEYS[name])
        return sheets, read_levels(self.folder / name / "committee.csv").reindex(sheets.index, fill_value=0)

    @cached_property
    def students(self) -> pd.DataFrame:
        roster = read(self.folder / "campus/roster.csv")
        levels = read_levels(self.folder / "campus/committee.csv").reindex(roster.index, fill_value=0)
        return students_with(levels).assign(college=roster["学院"], entry_year=roster["年级"])

    @cached_property
    def listed(self) -> pd.Series:
        """Whether each student of the assessed year groups is on the list."""
        return self.students["label"][self.students["entry_year"] <= LAST_ASSESSED] > 0

    @cached_property
    def behaviour(self) -> Behaviour:
        """By way of the product's own import, into a data folder that is thrown away."""
        with TemporaryDirectory() as state:
            os.environ.update(AIDPORTAL_DATA=state, DJANGO_SETTINGS_MODULE="aidportal.settings")
            os.environ.pop("DATABASE_URL", None)
            manage = Path(__file__).parents[2] / "manage.py"
            for kind, name in (("roster", "roster.csv"), ("cards", "cards.csv.gz")):
                command = [sys.executable, str(manage), "import", kind, str(self.folder / "campus" / name)]
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            django.setup()
            from apps.cards.behaviour import behaviour_of
            from apps.cards.holdings import latest_year

            dates = latest_year()
            assert dates
            return behaviour_of(self.students.index.tolist(), dates, MealHours())

    @cached_property
    def cards(self) -> CardFeatures:
        cards = card_features(self.behaviour, self.students["entry_year"].astype(str), SETTINGS.seed)
        assert cards
        return cards

    @cached_property
    def screening(self) -> Screening:
        return screen(self.students, self.behaviour, SETTINGS)
