from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from apps.api import tokens
from apps.api.models import Scope
from apps.jobs.local_worker import perform_queued
from apps.jobs.registry import Lane


def bearing(secret):
    client = APIClient(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})
    client.default_format = "json"
    return client


def program_of(user, scope=Scope.WRITE):
    return bearing(tokens.issue(user, "A program", scope, 1))


def send(client, url, content, **fields):
    file = SimpleUploadedFile("table.csv", content.encode())
    return client.post(url, {"file": file, **fields}, format="multipart")


def work():
    perform_queued(Lane.IMPORTS)
