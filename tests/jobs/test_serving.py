"""The real `aidportal serve`."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from apps.accounts.refusal import Refusal
from apps.portal.serving import serve
from tests.programs import AIDPORTAL, environment, eventually, program, server

PUBLIC_URL = "https://aid.example.edu"


@pytest.fixture
def folder(migrated, tmp_path):
    return shutil.copytree(migrated, tmp_path / "served")


def ask(address, path, body=None, **headers):
    with closing(HTTPConnection(urlsplit(address).netloc, timeout=30)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def output_of(name, *arguments):
    return subprocess.run(
        [program(name), *map(str, arguments)], capture_output=True, text=True
    ).stdout.split()


def workers_of(process):
    return [int(pid) for pid in output_of("pgrep", "-P", process.pid)]


def has_ended(pid):
    return all(state.startswith("Z") for state in output_of("ps", "-o", "state=", "-p", pid))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_server_serves_and_stops_cleanly_with_its_worker(folder, stop, settings):
    with server(folder) as served:
        assert "Sign in" in ask(served.address, "/sign-in/").text
        assert ask(served.address, "/static/css/portal.css").status == 200
        assert ask(served.address, "/sign-in/", Host="elsewhere.example").status == 400
        too_long = {"Content-Length": str(2 * settings.MAX_UPLOAD_BYTES)}
        assert ask(served.address, "/sign-in/", b"", **too_long).status == 413
        [worker] = eventually(lambda: workers_of(served.process))
        served.process.send_signal(stop)
        assert served.process.wait(30) == 0
        assert has_ended(worker)


def test_the_worker_is_replaced_when_it_dies_and_dies_with_the_server(folder):
    with server(folder) as served:
        [first] = eventually(lambda: workers_of(served.process))
        os.kill(first, signal.SIGKILL)
        [second] = eventually(lambda: set(workers_of(served.process)) - {first})
        served.process.kill()
        assert eventually(lambda: has_ended(second))


def test_the_printed_link_makes_an_admin_behind_a_tls_proxy(folder):
    with server(folder, AIDPORTAL_URL=PUBLIC_URL) as served:
        path = re.search(rf"{PUBLIC_URL}(/setup/\S+)", served.greeting)[1]
        cookie = ask(served.address, path, Host="aid.example.edu").getheader("Set-Cookie")
        assert "Secure" in cookie
        cookie = cookie.partition(";")[0]
        phrase = "a long enough phrase"
        form = urlencode({"username": "first", "password1": phrase, "password2": phrase})
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": cookie,
            "X-CSRFToken": cookie.partition("=")[2],
        }
        # Django asks for a referrer or origin only if it knows that the request came over TLS.
        assert ask(served.address, path, form, **headers).status == 403
        made = ask(served.address, path, form, Origin=PUBLIC_URL, **headers)
        assert made.status == 302
        assert "max-age=31536000" in made.getheader("Strict-Transport-Security")
        assert ask(served.address, path).status == 404


def test_a_busy_port_gets_one_clear_line(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command = [*AIDPORTAL, "serve", "--port", str(port)]
        ended = subprocess.run(command, env=environment(folder), capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1
    [line] = ended.stderr.splitlines()
    assert f"Port {port} is in use" in line


@pytest.mark.parametrize("url", ["aid.example.edu", "https://example.edu/aid"])
def test_a_public_address_that_cannot_work_is_refused(settings, url):
    settings.PUBLIC_URL = url
    with pytest.raises(Refusal, match="must look like"):
        serve("127.0.0.1", 0, announce=pytest.fail)


def test_loading_the_urls_imports_no_numeric_library(folder):
    """Celery loads every view before it forks, and OpenMP hangs in a forked process."""
    script = "import sys, aidportal.celery, aidportal.wsgi, aidportal.urls; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], env=environment(folder), text=True
    ).split()
    assert "apps.campus.views.rounds" in loaded
    assert not {"duckdb", "numpy", "pandas", "pyarrow", "scipy", "sklearn"} & set(loaded)


def test_a_command_loads_no_more_than_it_needs(folder):
    """Every command pays for what starting up imports, and cron runs many."""
    command = [sys.executable, "-X", "importtime", "-m", "aidportal", "erase", "nobody"]
    ended = subprocess.run(command, env=environment(folder), capture_output=True, text=True)
    assert "No student has the number" in ended.stderr
    loaded = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
    assert "apps.privacy.erasure.services" in loaded
    assert not {"cas", "celery", "numpy", "python_calamine", "rest_framework"} & loaded


def test_an_admin_can_be_made_before_the_server_has_ever_run(tmp_path):
    command = [*AIDPORTAL, "createsuperuser", "--noinput", "--username", "office"]
    ended = subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "created successfully" in ended.stdout
