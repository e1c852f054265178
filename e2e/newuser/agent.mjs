// Starts the server from the entry that `init` wrote, makes the given calls, and prints the replies.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const { Env, Steps } = JSON.parse(readFileSync(0, "utf8"));
const entry = JSON.parse(readFileSync(".mcp.json", "utf8")).mcpServers["solhint-mcp"];
const size = (value) => Buffer.byteLength(JSON.stringify(value));

const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ ...entry, env: Env }));
assert.ok(size(await client.listTools()) <= 12_000);

const replies = [];
for (const { Edits, Tool, Args } of Steps) {
  for (const [name, text] of Object.entries(Edits ?? {})) writeFileSync(name, text);
  const result = await client.callTool({ name: Tool, arguments: Args ?? {} });
  assert.ok(!result.isError, result.content[0].text);
  assert.ok(size(result) <= 10_000);
  replies.push(result.content[0].text);
}
await client.close();
console.log(JSON.stringify(replies));
