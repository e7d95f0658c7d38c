from datetime import date

import pytest

from apps.campus.models import Round
from apps.portal.simulator import write_campus
from tests.recovery.office import bring_in


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return write_campus(tmp_path_factory.mktemp("campus"), 60, days=40, last_day=date(2025, 11, 30))


@pytest.fixture
def round(transactional_db, files):
    """Ready to be screened, and committed so that other processes see it."""
    bring_in(files, "roster", "card-numbers", "cards", "committee")
    return Round.objects.get()
