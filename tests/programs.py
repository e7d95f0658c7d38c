"""Real programs for tests to run."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from django.db import connection

AIDPORTAL = [sys.executable, "-m", "aidportal"]


def program(name):
    """The program's path. A developer may lack it; CI may not."""
    if path := shutil.which(name):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")


def environment(data_folder, **variables):
    """For a process with its own SQLite database in that folder, whichever database the tests use."""
    inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    return {**inherited, "AIDPORTAL_DATA": str(data_folder), **variables}


def sharing_database(data_folder, **variables):
    """For a process that uses the tests' own database."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        url = f"sqlite:///{name}"
    else:
        url = urlsplit(os.environ["TEST_DATABASE_URL"])._replace(path=name).geturl()
    return environment(data_folder, DATABASE_URL=url, **variables)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=60):
    """The first true value that `check` returns."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return value


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


@contextmanager
def server(data_folder, **variables):
    """`aidportal serve` on a free loopback port: its `process`, `address` and printed `greeting`."""
    command, env = [*AIDPORTAL, "serve", "--port", "0"], environment(data_folder, **variables)
    with running(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        greeting = ""
        while "Ctrl-C" not in greeting:
            line = process.stdout.readline()
            assert line, f"the server ended after printing {greeting!r}"
            greeting += line
        address = re.search(r"http://127\.0\.0\.1:\d+", greeting)[0]
        yield SimpleNamespace(process=process, address=address, greeting=greeting)
