#!/usr/bin/env node
// An MCP server with no dependencies. Given --port, it listens there; otherwise it serves on stdio.
const { version } = require("./package.json");

const results = {
  initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "plain", version } },
  "tools/list": { tools: [{ name: "greet", inputSchema: { type: "object" } }] },
};

function answer(text) {
  const { id, method } = JSON.parse(text);
  return id === undefined ? "" : `${JSON.stringify({ jsonrpc: "2.0", id, result: results[method] ?? {} })}\n`;
}

if (process.argv[2] === "--port") {
  require("node:http")
    .createServer(async (request, response) => {
      const body = await require("node:stream/consumers").text(request);
      const reply = body && answer(body);
      response.writeHead(reply ? 200 : 202, { "Content-Type": "application/json" }).end(reply);
    })
    .listen(Number(process.argv[3]), "127.0.0.1");
} else {
  require("node:readline")
    .createInterface({ input: process.stdin })
    .on("line", (line) => process.stdout.write(answer(line)));
}
