"""Asks a research question through the official MCP client, and prints what came back as JSON.

Usage: mcp_client.py auto|legacy QUESTION (URL | PROGRAM ARGUMENT...)
"""

import asyncio
import json
import os
import sys
from typing import Literal

from mcp import Client, StdioServerParameters


async def ask(mode: Literal["auto", "legacy"], question: str, target: list[str]) -> None:
    process = StdioServerParameters(command=target[0], args=target[1:], env=dict(os.environ))
    async with Client(target[0] if "://" in target[0] else process, mode=mode) as client:
        tools = await client.list_tools()
        result = await client.call_tool("research_run", {"question": question, "max_wait_ms": 600_000})
        reply = {
            "protocol": client.protocol_version,
            "tools": [tool.name for tool in tools.tools],
            "result": result.model_dump(mode="json", by_alias=True),
        }
        print(json.dumps(reply))


if __name__ == "__main__":
    asyncio.run(ask("legacy" if sys.argv[1] == "legacy" else "auto", sys.argv[2], sys.argv[3:]))
