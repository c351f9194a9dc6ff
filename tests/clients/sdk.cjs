// Lists the tools and makes some calls with the official TypeScript SDK: sdk.cjs PROGRAM_OR_URL CALLS_AS_JSON

const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

async function main(target, calls) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    target.startsWith("http")
      ? new StreamableHTTPClientTransport(new URL(target))
      : new StdioClientTransport({ command: target, args: ["mcp"], env: process.env }),
  );
  const tools = (await client.listTools()).tools.map((tool) => tool.name);
  const results = [];
  for (const call of calls) {
    const { structuredContent, isError } = await client.callTool(call);
    results.push({ reply: structuredContent, isError });
  }
  await client.close();
  console.log(JSON.stringify({ tools, results }));
}

main(process.argv[2], JSON.parse(process.argv[3]));
