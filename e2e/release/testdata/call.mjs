// node call.mjs TOOL COMMAND...
// Starts a server with the official MCP client, and prints its identity and one tool's reply.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [tool, command, ...args] = process.argv.slice(2);
const patience = { timeout: 300_000 };
const client = new Client({ name: "release-test", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }), patience);
const { name, version } = client.getServerVersion();
const reply = await client.callTool({ name: tool, arguments: {} }, undefined, patience);
console.log(name, version);
console.log(reply.content.map((part) => part.text).join("\n"));
await client.close();
process.exitCode = reply.isError ? 1 : 0;
