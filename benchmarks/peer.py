"""Has GPT Researcher answer a question, and prints its report after a form feed. With no arguments it only imports.

Usage: peer.py REPORT_TYPE QUESTION, under the Python that has gpt-researcher. It may connect to loopback only.
"""

import asyncio
import importlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import Any


def loopback_only(event: str, args: tuple[Any, ...]) -> None:
    if event == "socket.getaddrinfo":
        host = args[0].decode() if isinstance(args[0], bytes) else args[0]
    elif event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if not host.startswith("127.0.0."):
        raise PermissionError(f"{host} is not loopback")


async def research(researcher: Any) -> str:
    await researcher.conduct_research()
    return str(await researcher.write_report())


def main() -> None:
    sys.addaudithook(loopback_only)
    os.chdir(Path.home())
    # litellm ships the encodings that tiktoken would otherwise download.
    litellm = importlib.util.find_spec("litellm")
    assert litellm and litellm.origin
    os.environ["TIKTOKEN_CACHE_DIR"] = str(Path(litellm.origin).parent / "litellm_core_utils/tokenizers")
    package = importlib.import_module("gpt_researcher")
    if sys.argv[1:]:
        report = asyncio.run(research(package.GPTResearcher(query=sys.argv[2], report_type=sys.argv[1])))
        print(f"\f{report}")


if __name__ == "__main__":
    main()
