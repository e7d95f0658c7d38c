"""The OpenAPI description, and schemathesis against the tests' own server."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from apps.api import tokens
from apps.api.models import Scope
from tests.api.access import urls
from tests.api.calling import program_of

EXAMPLES = os.environ.get("API_EXAMPLES", "3")
AWKWARD = ["\0", "9" * 30, "9" * 5000, "-1", "1e400", "nan", "²", "%"]


def test_the_description_is_valid_and_guesses_nothing(campus):
    validate_schema(program_of(campus.office).get("/api/schema/").json())
    assert not GENERATOR_STATS


def test_awkward_values_in_any_parameter_are_no_server_error(screened):
    client = program_of(screened.office)
    for path, operations in client.get("/api/schema/").json()["paths"].items():
        for method, operation in operations.items():
            if "{id}" in path:
                assert client.generic(method, path.format(id="9" * 30)).status_code in (403, 404), path
            for name in (each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"):
                for value in AWKWARD:
                    response = client.get(path.format(id=screened.round.pk), {name: value})
                    assert response.status_code in (200, 400, 404), (path, name, value)


@pytest.mark.parametrize(
    ("body", "status"),
    [("[" * 100_000, 400), ('{"round": 1%s}' % ("0" * 5000), 400), ("null", 400), (" " * 3_000_000, 413)],
    ids=["deep", "huge number", "null", "large"],
)
def test_an_awkward_body_gets_a_sentence(campus, body, status):
    response = program_of(campus.office).post("/api/runs/", body, content_type="application/json")
    assert (response.status_code, bool(response.json()["detail"])) == (status, True)


@pytest.mark.parametrize(("scope", "paths"), [(Scope.WRITE, "."), (Scope.CARDS, "card-exports")])
def test_schemathesis_finds_no_server_error(campus, live_server, settings, tmp_path, scope, paths):
    settings.REQUESTS_A_MINUTE = 10**6
    known = urls(campus)
    schema = tmp_path / "openapi.json"
    schema.write_bytes(program_of(campus.office).get("/api/schema/").content)
    # Left to chance, nearly every ID would name nothing.
    ids = {"cases": "case", "imports": "import", "jobs": "job", "rounds": "round", "runs": "run"}
    (tmp_path / "schemathesis.toml").write_text(
        "".join(
            f'[[operations]]\ninclude-path-regex = "^/api/{path}/.id"\n'
            f"parameters = {{ id = {known[f'api:{name}'][1]} }}\n"
            for path, name in ids.items()
        )
    )
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", schema, f"--url={live_server.url}"),
        f"--header=Authorization: Bearer {tokens.issue(campus.office, 'Fuzzing', scope, 1)}",
        "--checks=not_a_server_error,status_code_conformance,response_schema_conformance",
        *(f"--include-path-regex={paths}", "--phases=fuzzing", f"--max-examples={EXAMPLES}", "--seed=1"),
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    print(done.stdout)
