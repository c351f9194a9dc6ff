"""Lists the tools and makes some calls with the official Python SDK: sdk.py PROGRAM_OR_URL CALLS_AS_JSON"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters, stdio_client


async def main(target, calls):
    parameters = StdioServerParameters(command=target, args=["mcp"], env=dict(os.environ))
    async with Client(target if target.startswith("http") else stdio_client(parameters)) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(call["name"], call["arguments"]) for call in calls]
    seen = [{"reply": result.structured_content, "isError": result.is_error} for result in results]
    print(json.dumps({"tools": tools, "results": seen}))


asyncio.run(main(sys.argv[1], json.loads(sys.argv[2])))
