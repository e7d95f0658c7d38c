"""A real server with its worker, and the two ways to it: an office's browser, and a program with a token."""

import json
import os
import re
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

API_POLL_SECONDS = 0.1


class Client:
    def __init__(self, address: str, **headers: str) -> None:
        self.url, self.must_refresh, self._headers = address, False, headers
        self.cookies = HTTPCookieProcessor()
        self._opener = build_opener(ProxyHandler({}), self.cookies)

    def get(self, path: str) -> str:
        return self._ask(path)

    def post(self, path: str, file: Path | None = None, **fields: object) -> str:
        """As a form. The file is streamed, so that sending it costs the two cores little."""
        boundary = uuid.uuid4().hex
        part = f"--{boundary}\r\nContent-Disposition: form-data; name="
        head = "".join(f'{part}"{name}"\r\n\r\n{value}\r\n' for name, value in fields.items())
        head += f'{part}"file"; filename="{file.name if file else ""}"\r\n\r\n'
        start, end = head.encode(), f"\r\n--{boundary}--\r\n".encode()
        with (file or Path(os.devnull)).open("rb") as stream:
            headers = {
                "Content-Type": f"multipart/form-data; boundary={boundary}",
                "Content-Length": str(len(start) + os.fstat(stream.fileno()).st_size + len(end)),
            }
            return self._ask(path, chain([start], iter(partial(stream.read, 1024**2), b""), [end]), **headers)

    def _ask(self, path: str, body: Any = None, **headers: str) -> str:
        request = Request(urljoin(self.url, path), body, self._headers)
        request.unredirected_hdrs |= {name.capitalize(): value for name, value in headers.items()}
        with self._opener.open(request) as response:
            self.url, self.must_refresh = response.url, "HX-Refresh" in response.headers
            return str(response.read().decode(errors="replace"))


class Browser(Client):
    def post(self, path: str, file: Path | None = None, **fields: object) -> str:
        """Press a button, watch any progress bar as often as it asks, and give the page that follows."""
        token = next(cookie.value for cookie in self.cookies.cookiejar if cookie.name == "csrftoken")
        page = super().post(path, file, csrfmiddlewaretoken=token, **fields)
        here = self.url
        while bar := re.search(r'hx-get="([^"]+)" hx-trigger="every (\d+)(m?)s"', page):
            time.sleep(int(bar[2]) / (1000 if bar[3] else 1))
            page = self.get(bar[1])
            if self.must_refresh:
                page = self.get(here)
        self.url = here
        return page


class Api(Client):
    def read(self, path: str) -> Any:
        return json.loads(self.get(path))

    def send(self, path: str, file: Path | None = None, **fields: object) -> Any:
        return json.loads(self.post(path, file, **fields))

    def start_run(self, round_id: int) -> None:
        body = json.dumps({"round": round_id}).encode()
        self.follow(json.loads(self._ask("/api/runs/", body, **{"Content-Type": "application/json"})))

    def follow(self, job: Any) -> None:
        while not job["ended_at"]:
            time.sleep(API_POLL_SECONDS)
            job = self.read(f"/api/jobs/{job['id']}/")
        if job["state"] != "done":
            sys.exit(f"A job ended {job['state']}: {job['error']}")


class Server:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        """Makes the first admin through the link that the server prints, and a token of theirs."""
        assert process.stdout
        self._pid = str(process.pid)
        link = next(line.split()[-1] for line in process.stdout if "first office admin" in line)
        self.browser, password = Browser(link), uuid.uuid4().hex
        self.browser.get(link)
        self.browser.post(link, username="office", name="Office", password1=password, password2=password)
        page = self.browser.post("/api/tokens/", name="Benchmark", scope="write", days=1)
        self.api = Api(link, Authorization="Bearer " + re.findall(r"aidportal_[0-9a-f]+", page)[0])

    def cpu_seconds(self) -> float:
        """Of the server and its worker so far, as Linux counts them."""
        ticks = 0
        for path in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                _state, parent, *rest = path.read_text().rpartition(")")[2].split()
                if self._pid in (path.parent.name, parent):
                    ticks += int(rest[9]) + int(rest[10])
        return ticks / os.sysconf("SC_CLK_TCK")


@contextmanager
def served(environment: Mapping[str, str]) -> Iterator[Server]:
    command = [sys.executable, "-m", "aidportal", "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()
