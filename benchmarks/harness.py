"""What the benchmarks share: the simulated internet, a fresh ResearchX on it, and a process's cost."""

import contextlib
import http.client
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

HERE = Path(__file__).resolve().parent
TARGET = HERE.parent / "target"
BINARY = Path(os.environ.get("RESEARCHX_BIN", TARGET / "release/researchx")).resolve()
SCRIBE = Path(os.environ.get("RESEARCHX_SCRIBE", TARGET / "release/researchx-scribe")).resolve()
PAGES = [Path("/usr/share/doc", name) for name in ("sqlite3", "postgresql-doc-15/html", "python3.11/html")]
MOST_SECONDS = 60
MOST_MEMORY = 4 << 30
JSON_HEADERS = {"Content-Type": "application/json", "Accept": "application/json"}

Command = Sequence[str | Path]


class Figure(NamedTuple):
    name: str
    measured: str
    target: str
    holds: bool


def under(name: str, value: float, most: float, unit: str) -> Figure:
    return Figure(name, f"{value:.{int(value < 10)}f} {unit}", f"under {most:g} {unit}", value < most)


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


class Refusal(Exception):
    """What ResearchX said in place of doing the work."""


def call(url: str, body: object = None, method: str = "POST") -> Any:
    """GET, unless there is a body. No proxy is asked."""
    address = urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(address.netloc, timeout=120)) as link:
        method, data = ("GET", None) if body is None else (method, json.dumps(body).encode())
        link.request(method, f"{address.path}?{address.query}", data, JSON_HEADERS)
        response = link.getresponse()
        reply = response.read()
    if response.status >= 300:
        raise Refusal(f"{method} {url} answered {response.status}: {reply.decode()}")
    return json.loads(reply)


def milliseconds(url: str) -> float:
    start = time.perf_counter()
    call(url)
    return 1000 * (time.perf_counter() - start)


class Service(NamedTuple):
    url: str
    pid: int

    def megabytes(self, field: str) -> float:
        """VmRSS is the resident memory now, VmHWM its peak, and RssAnon the part that no file backs."""
        return int(Path(f"/proc/{self.pid}/status").read_text().split(f"{field}:")[1].split()[0]) * 1024 / 1e6


@contextlib.contextmanager
def serving(command: Command, env: Mapping[str, str] | None = None) -> Iterator[Service]:
    """Runs a server whose first line of output holds its address."""
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            urls = [word for word in process.stdout.readline().split() if word.startswith("http://")]
            if not urls:
                sys.exit(f"{command[0]} did not start")
            yield Service(urls[0].rstrip("/"), process.pid)
        finally:
            process.kill()


@contextlib.contextmanager
def world(model: Command, *options: str) -> Iterator[str]:
    """The address of a simulated internet whose chat model is served by `model`."""
    if not all(folder.is_dir() for folder in PAGES):
        sys.exit("The pages are those of Debian 12's sqlite3-doc, postgresql-doc-15 and python3.11-doc: install them.")
    pages = [f"--pages={folder}" for folder in PAGES]
    with (
        serving(model) as upstream,
        serving([sys.executable, HERE / "world.py", *pages, f"--model-upstream={upstream.url}", *options]) as served,
    ):
        yield served.url


@dataclass(frozen=True)
class Product:
    home: Path
    env: dict[str, str]

    def serve(self) -> contextlib.AbstractContextManager[Service]:
        return serving([BINARY, "serve", "--port", "0"], self.env)

    def write(self, name: str, content: bytes) -> Path:
        path = self.home / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return path


@contextlib.contextmanager
def product(internet: str | None, *settings: str, inference: bool = True) -> Iterator[Product]:
    """A fresh data folder that contacts nothing but `internet`. Each of `settings` is a line of TOML."""
    if internet:
        lines = [f'model.base_url = "{internet}/v1"', 'model.name = "scribe"', 'search.providers = ["searxng"]']
        lines += [f'search.searxng.url = "{internet}"', 'fetch.allow_private = ["127.0.0.0/8"]']
    else:
        lines = ['model.name = "none"', "search.providers = []"]
    lines += ["liveness.archive = false", "liveness.retractions = false", "embedded.download = false", *settings]
    with tempfile.TemporaryDirectory() as home:
        Path(home, "config.toml").write_text("\n".join(lines))
        env = {name: os.environ[name] for name in ("HOME", "XDG_CACHE_HOME", "RESEARCHX_CACHE") if name in os.environ}
        env |= {"RESEARCHX_HOME": home} | ({} if inference else {"RESEARCHX_CACHE": f"{home}/no-models"})
        yield Product(Path(home), env)


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    output: str


def cap(pid: int = 0) -> None:
    """Limits the memory and processor time of a process, by default the calling one."""
    resource.prlimit(pid, resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.prlimit(pid, resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def cost(command: Command, env: Mapping[str, str], is_capped: bool = False) -> Cost:
    """Runs `command` to its end. Times are in seconds, and memory is the resident peak.

    Linux starts a child's peak at that of its parent, so the figure is never below this script's own.
    """
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=log)
        if is_capped:
            cap(process.pid)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        output.seek(0)
        log.seek(0)
        if process.returncode:
            sys.exit(f"{command[0]} failed:\n{log.read()[-2000:]}{output.read()[-2000:]}")
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output.read())


def succeed(fresh: Product, *arguments: str | Path) -> str:
    """The output of a command that is run under the caps."""
    done = subprocess.run(
        [BINARY, *arguments],
        env=fresh.env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=MOST_SECONDS,
        preexec_fn=cap,
        check=False,
    )
    if done.returncode:
        raise Refusal(f"exit status {done.returncode}: {done.stdout[-1000:]}{done.stderr[-1000:]}")
    return done.stdout


def edge(name: str, limit: int, written: str, work: Callable[[Product, int], None]) -> Figure:
    """Holds if `work` is done at the limit, and refused one past it in words that name the limit."""

    def attempt(size: int) -> tuple[str | None, float]:
        with product(None, inference=False) as fresh:
            start, said = time.perf_counter(), None
            try:
                work(fresh, size)
            except Refusal as refusal:
                said = str(refusal)
            return said, time.perf_counter() - start

    (at, doing), (past, refusing) = attempt(limit), attempt(limit + 1)
    is_named = past is not None and written in past.replace(",", "")
    measured = f"{at or 'done'} in {doing:.1f} s; one more {'refused' if is_named else past or 'done'}"
    return Figure(f"{limit:,} {name}", f"{measured} in {refusing:.1f} s", "its limit", at is None and is_named)
