"""The Compose file and the settings. drills.py runs its services."""

import sys
from pathlib import Path

from ruamel.yaml import YAML

from tests.programs import environment
from tests.recovery.office import command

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


def test_every_setting_in_the_env_file_reaches_every_aidportal_service():
    assert [each["env_file"] for each in SERVICES.values() if "build" in each] == [".env"] * 4


def test_djangos_deployment_checks_pass_behind_a_tls_proxy(tmp_path):
    env = environment(tmp_path, AIDPORTAL_URL="https://aid.example.edu")
    ended = command(env, "check", "--deploy", "--fail-level=WARNING")
    assert ended.returncode == 0, ended.stderr


def test_health_needs_no_sign_in_and_fails_with_the_data_folder(db, client, data_dir):
    assert client.get("/health/").content == b"ok\n"
    (data_dir / "tmp").rmdir()
    assert client.get("/health/").status_code == 503
