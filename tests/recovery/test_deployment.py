"""The Compose file's commands and health checks, as plain processes."""

import os
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from django.utils import timezone
from ruamel.yaml import YAML

from apps.accounts.models import AuditEntry
from apps.cards.models import CardFile
from apps.jobs import broker
from apps.jobs import services as jobs
from apps.jobs.models import Job, State
from apps.jobs.registry import Lane
from apps.screening.models import Run
from apps.screening.services import start_run
from tests.programs import AIDPORTAL, environment, eventually, free_port, running, sharing_database
from tests.recovery.office import OPERATOR, command, confirmed_upload

COMPOSE = Path(__file__).parents[2] / "docker-compose.yml"
SERVICES = YAML(typ="safe").load(COMPOSE)["services"]


def test_the_compose_file_is_valid_and_has_no_default_password():
    checker = [sys.executable, "-m", "check_jsonschema"]
    command(None, "--builtin-schema", "vendor.compose-spec", COMPOSE, program=checker, check=True)
    for service in SERVICES.values():
        assert service["healthcheck"]["test"]
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
        passwords = [value for name, value in service.get("environment", {}).items() if "PASSWORD" in name]
        assert all(value.startswith("${POSTGRES_PASSWORD:?") for value in passwords)


def test_djangos_deployment_checks_pass_behind_a_tls_proxy(tmp_path):
    env = environment(tmp_path, AIDPORTAL_URL="https://aid.example.edu")
    ended = command(env, "check", "--deploy", "--fail-level=WARNING")
    assert ended.returncode == 0, ended.stderr


def test_health_needs_no_sign_in_and_fails_with_the_data_folder(db, client, data_dir):
    assert client.get("/health/").content == b"ok\n"
    (data_dir / "tmp").rmdir()
    assert client.get("/health/").status_code == 503


def test_the_services_outlast_an_emptied_redis_and_a_second_delivery(round, files, redis, settings, data_dir):
    env = sharing_database(data_dir, REDIS_URL=settings.REDIS_URL)
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), env["PATH"]])
    port = str(free_port())

    def here(text):
        return text.replace("0.0.0.0", "127.0.0.1").replace("8000", port).replace("$$", "$")

    def start(name):
        arguments = shlex.split(here(SERVICES[name]["command"]))
        return running([*AIDPORTAL, *arguments], env=env, stdout=subprocess.DEVNULL)

    def is_healthy(name):
        return command(env, "-c", here(SERVICES[name]["healthcheck"]["test"]), program=["sh"]).returncode == 0

    with ExitStack() as stack:
        assert not is_healthy("web")
        assert not is_healthy("scheduler")
        with redis():
            for name in ("web", "scheduler", "imports"):
                stack.enter_context(start(name))
            eventually(lambda: is_healthy("scheduler"))
            run = start_run(OPERATOR, round)
        upload = confirmed_upload("cards", files.samples.cards)

        # Entered beneath the services, so that it outlives them.
        services = stack.pop_all()
        with redis(), services:
            for mark in data_dir.glob("locks/*.done"):
                mark.unlink()
            Job.objects.filter(pk=upload.job.pk).update(touched_at=timezone.now() - jobs.RESEND_AFTER)
            eventually(Job.objects.filter(pk=upload.job.pk, state=State.DONE).exists)
            assert is_healthy("imports")

            services.enter_context(start("runs"))
            for _ in range(2):
                broker.send(upload.job.pk, Lane.IMPORTS)
                broker.send(run.pk, Lane.RUNS)
            eventually(Job.objects.filter(pk=run.pk, state=State.DONE).exists)
            eventually(lambda: is_healthy("scheduler"))
            assert is_healthy("web")
    assert Run.objects.count() == CardFile.objects.filter(upload=upload).count() == 1
    assert AuditEntry.objects.filter(action="Imported a file", subject_id=upload.pk).count() == 1
