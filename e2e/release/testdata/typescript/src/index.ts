#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const { version }: { version: string } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const server = new McpServer({ name: "forecast", version });
server.registerTool("greet", { description: "Say hello." }, () => ({ content: [{ type: "text", text: "Hello." }] }));
await server.connect(new StdioServerTransport());
