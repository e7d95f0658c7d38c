"""A job may end between any two queries of the page that watches it."""

from itertools import count

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.jobs.models import Job, State
from apps.jobs.work import perform
from apps.screening.services import start_run
from apps.tables.services import receive
from tests.questionnaires.applicants import submit
from tests.runs import publish


def settled_pages(client, url, job, end):
    """Of the pages with `end` called before each query in turn, those that will never reload."""

    def page_with_end_before(query):
        asked = count()

        def interrupt(execute, *arguments):
            if next(asked) == query:
                end()
            return execute(*arguments)

        with transaction.atomic():
            with connection.execute_wrapper(interrupt):
                page = client.get(url)
            transaction.set_rollback(True)
        return page

    with CaptureQueriesContext(connection) as queries:
        client.get(url)
    pages = [page_with_end_before(query) for query in range(len(queries))]
    settled = [page for page in pages if reverse("jobs:progress", args=[job.pk]) not in page.text]
    assert settled
    return settled


def test_an_import_page_polls_or_offers_the_import(office, browse):
    roster = SimpleUploadedFile("roster.csv", "学号,姓名,学院\nS1,One,Science\n".encode())
    upload = receive(office, "roster", roster)
    url, job = upload.get_absolute_url(), upload.job
    for page in settled_pages(browse(office), url, job, lambda: perform(job.pk)):
        assert 'name="confirm"' in page.text


def test_the_screening_page_polls_or_shows_the_run(campus, browse):
    submit(campus)
    job = start_run(campus.office, campus.round)

    def end():
        publish(campus.round, {})
        Job.objects.update(state=State.DONE)

    for page in settled_pages(browse(campus.office), reverse("screening:index"), job, end):
        assert "run" in page.context
