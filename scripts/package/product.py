"""Runs a `researchx` binary in a data folder of its own, with settings that let it contact nothing."""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

EXECUTABLE = "researchx.exe" if sys.platform == "win32" else "researchx"

CONFIG = """
model.name = "none"
search.providers = []
embedded.download = false
liveness = { archive = false, retractions = false }
"""


@dataclass(frozen=True)
class Product:
    binary: Path
    home: Path

    def output(self, *arguments: str) -> bytes:
        with self.start(*arguments) as process:
            output = process.communicate()[0]
        if process.returncode:
            sys.exit(f"error: `researchx {' '.join(arguments)}` exited with {process.returncode}")
        return output

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("RESEARCHX_")}
        environment |= {"RESEARCHX_HOME": str(self.home), "RESEARCHX_CACHE": str(self.home / "cache")}
        command = [str(self.binary), *arguments]
        return subprocess.Popen(
            command, cwd=self.home, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
        )

    @contextmanager
    def studio(self) -> Iterator[str]:
        """Gives the address of a server, once it has served the studio's page and all that the page names."""
        with self.start("serve", "--port", "0", "--json") as server:
            try:
                if not (line := server.stdout and server.stdout.readline()):
                    sys.exit("error: `researchx serve` did not start")
                url = json.loads(line)["url"]
                assets = re.findall(r'"(/assets/[^"]+)"', fetch(url).decode())
                if not any(asset.endswith(".js") for asset in assets):
                    sys.exit(
                        f"error: {self.binary} has no studio\n"
                        "Install Node.js 20.19 or later with npm, and run `cargo clean --release -p researchx-web`."
                    )
                for asset in assets:
                    fetch(url + asset)
                yield url
            finally:
                server.terminate()


@contextmanager
def isolated(binary: Path) -> Iterator[Product]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        Path(home, "config.toml").write_text(CONFIG)
        yield Product(binary.resolve(), Path(home))


def fetch(url: str) -> bytes:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, timeout=60) as response:
        return bytes(response.read())
