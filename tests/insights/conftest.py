import csv
import io
from functools import partial

import pytest
from django.urls import reverse

from apps.campus.models import Enrolment, Student
from apps.committee.models import CommitteeList, Listing
from apps.insights.services import start
from apps.jobs.work import perform
from hardship.estimators.duelist import DuelistSVR


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    monkeypatch.setattr("hardship.insights.forecast.DuelistSVR", partial(DuelistSVR, 15))


@pytest.fixture
def crowd(campus):
    """N0 to N79 are in physics and N80 to N159 in history. The even ones are on the list."""
    enrolments = []
    for at in range(160):
        school_class = campus.physics if at < 80 else campus.history
        place = {"college": school_class.college, "school_class": school_class, "entry_year": 2023}
        student = Student.objects.create(number=f"N{at}", name=f"Name {at}.", **place)
        enrolments.append(Enrolment.objects.create(round=campus.round, student=student, **place))
    level = campus.round.levels.first()
    Listing.objects.bulk_create(Listing(enrolment=each, level=level) for each in enrolments[::2])
    CommitteeList.objects.create(round=campus.round, imported=True)
    return enrolments


@pytest.fixture
def calculate(campus):
    def run(user, topic):
        job = start(user, topic, campus.round)
        perform(job.pk)
        job.refresh_from_db()
        return job

    return run


@pytest.fixture
def exported(campus, browse):
    def rows(user, topic, **query):
        url = reverse("insights:export", args=[campus.round.pk, topic], query={"format": "csv", **query})
        return list(csv.DictReader(io.StringIO(browse(user).get(url).content.decode("utf-8-sig"))))

    return rows
