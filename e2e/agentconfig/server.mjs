// A server that behaves as its argument says: "hang", "exit", or "page", which
// gives the tools named in $TOOLS one per page.
import { createInterface } from "node:readline";

const behaviour = process.argv[2];
const tools = (process.env.TOOLS ?? "a,b,c").split(",").map((name) => ({ name, inputSchema: { type: "object" } }));

if (behaviour === "exit") {
  console.error("the database is missing");
  process.exit(3);
}
if (behaviour === "hang") {
  setInterval(() => {}, 1000);
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line);
    const page = Number(params?.cursor ?? 0);
    const result = {
      initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "paged", version: "1.0.0" } },
      "tools/list": { tools: [tools[page]], nextCursor: page + 1 < tools.length ? String(page + 1) : undefined },
    }[method];
    if (result) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
  }
}
