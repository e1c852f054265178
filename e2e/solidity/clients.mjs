// Calls the seven Solidity tools through a real TypeScript client, and prints what it saw.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const { Binary, Project, Package, Negotiates } = JSON.parse(readFileSync(0, "utf8"));
const isV1 = Package.endsWith("/sdk");
const { Client } = await import(isV1 ? `${Package}/client/index.js` : Package);
const { StdioClientTransport } = await import(isV1 ? `${Package}/client/stdio.js` : `${Package}/stdio`);

const client = new Client({ name: "test", version: "1" }, Negotiates ? { versionNegotiation: { mode: "auto" } } : {});
await client.connect(new StdioClientTransport({ command: Binary, args: ["--bundled-solhint", "--root", Project] }));

async function call(name, args, options) {
  const request = { name, arguments: args };
  const result = await (isV1 ? client.callTool(request, undefined, options) : client.callTool(request, options));
  assert.ok(!result.isError, result.content[0].text);
  assert.ok(Buffer.byteLength(JSON.stringify(result)) <= 10_000);
  return result.content[0].text;
}

const code = "pragma solidity ^0.8.24;\ncontract A { uint internal a; }\n";
const config = { rules: { "explicit-types": "error" } };
assert.match(await call("lint_solidity", { code, config }), /1 error, 0 warnings.*native engine[^]*2:14 error explicit-types/);
assert.match(await call("fix_solidity", { code, config }), /Fixed: explicit-types 1[^]*native engine[^]*uint256 internal a;/);
assert.match(await call("lint_file", { filePath: "Own.sol" }), /native engine[^]*explicit-types/);
assert.match(await call("fix_file", { filePath: "Own.sol" }), /Not written[^]*native engine[^]*\+contract Own \{ uint256/);
assert.match(await call("explain_rule", { ruleId: "reentrancy" }), /native engine[^]*Bad:[^]*Good:/);
assert.match(await call("get_config", {}), /native engine[^]*solhint:all, \.solhint\.json[^]*68 rules on/);

const pattern = "@openzeppelin/**/*.sol";
const first = await call("lint_project", { pattern }, { onprogress: ({ progress, total }) => assert.ok(progress <= total) });
let findings = 0;
for (let page = first; page; ) {
  findings += page.match(/^\d+:\d+ (error|warning) /gm).length;
  const cursor = page.match(/cursor: "(.+)"$/)?.[1];
  page = cursor && (await call("lint_project", { pattern, cursor }));
}

const abort = new AbortController();
const cancelled = call("lint_project", { pattern }, { signal: abort.signal });
abort.abort();
await assert.rejects(cancelled);
await call("get_config", {});

const protocol = isV1 ? "" : client.getNegotiatedProtocolVersion();
await client.close();
console.log(JSON.stringify({ first, findings, protocol }));
