"""The web server, with what must run beside it: the sweep and, without Redis, the local worker."""

import errno
import logging
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from ipaddress import ip_address

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.utils.translation import gettext
from waitress.server import create_server

from apps.accounts.refusal import Refusal
from apps.jobs import periodic
from apps.jobs.local_worker import interrupt_on_signals, repeat
from apps.jobs.services import sweep

logger = logging.getLogger(__name__)

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
SWEEP_SECONDS = 10
RESTART_SECONDS = 1
STOP_SECONDS = 10
# Room for the rest of the form, so that a file of exactly the limit gets through.
FORM_BYTES = 1024**2


def serve(host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until SIGINT or SIGTERM. Once listening, `announce` gets the address, with no final slash."""
    _check_public_url()
    # An empty host, as from an unset shell variable, would otherwise mean every interface.
    host = host or DEFAULT_HOST
    # Waitress spools large requests with `tempfile`, and a card export must not land in a shared /tmp.
    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)
    interrupt_on_signals()
    with (
        suppress(KeyboardInterrupt),
        _listen(host, port) as listener,
        nullcontext() if settings.REDIS_URL else _local_worker(),
    ):
        server = create_server(
            get_wsgi_application(),
            sockets=[listener],
            # The public address says whether a proxy ends TLS, so no forwarded header need be trusted.
            url_scheme="https" if settings.PUBLIC_URL.startswith("https://") else "http",
            max_request_body_size=settings.MAX_UPLOAD_BYTES + FORM_BYTES,
            recv_bytes=256 * 1024,
            threads=8,
            connection_limit=500,
            asyncore_use_poll=True,
            ident="AidPortal",
        )
        # Not a periodic task, since it is what makes up for a lost Redis.
        repeat(sweep, every=SWEEP_SECONDS)
        if settings.REDIS_URL:
            repeat(partial(periodic.warn_if_idle, since=time.time()), every=periodic.IDLE_SECONDS)
        announce(_open_address(host, listener))
        server.run()


def _check_public_url() -> None:
    if settings.PUBLIC_URL and not re.fullmatch(r"https?://[^/?#\s]+", settings.PUBLIC_URL):
        raise Refusal(gettext("AIDPORTAL_URL must look like https://aid.example.edu, with no path."))


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            message = gettext(
                "Port %(port)s is in use. Stop what is using it, or choose another with --port."
            )
        else:
            message = gettext("The server cannot listen on %(host)s, port %(port)s: %(why)s")
        raise Refusal(message % {"host": host, "port": port, "why": error}) from None


def _open_address(host: str, listener: socket.socket) -> str:
    """Have Django answer to the name that the server was told to listen on, and return it as an address."""
    bound, port = listener.getsockname()[:2]
    everywhere = ip_address(bound).is_unspecified
    name = "localhost" if everywhere else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append("*" if everywhere and not settings.PUBLIC_URL else name)
    return f"http://{name}:{port}"


@contextmanager
def _local_worker() -> Iterator[None]:
    """Keep one worker process alive, so that a run neither slows the pages nor takes them down with it."""
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            worker = _start_worker()
            while not stopping.wait(RESTART_SECONDS) and worker.poll() is None:
                pass
            if not stopping.is_set():
                logger.error("The worker ended with code %s; starting another", worker.returncode)
            try:
                worker.communicate(timeout=STOP_SECONDS)
            except subprocess.TimeoutExpired:
                worker.kill()

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        # A second Ctrl-C ends the server at once; the worker still sees its input close.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        stopping.set()
        supervisor.join()


def _start_worker() -> subprocess.Popen[bytes]:
    """The worker ends when its input closes, which happens however this process dies."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "aidportal", "worker", "--until-input-ends"],
        stdin=subprocess.PIPE,
        # The same code as here, and nothing from the working directory.
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        # Ctrl-C reaches the server alone, which then stops the worker in good order.
        start_new_session=True,
    )
