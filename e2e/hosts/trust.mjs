// Trusts the project's hooks in Codex, with the requests that its /hooks command makes.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const codex = spawn(process.argv[2], ["app-server"], { stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface(codex.stdout)[Symbol.asyncIterator]();

async function ask(method, params) {
  codex.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
  for (;;) {
    const reply = JSON.parse((await lines.next()).value);
    if (reply.error) throw new Error(reply.error.message);
    if (reply.id === method) return reply.result;
  }
}

await ask("initialize", { clientInfo: { name: "test", version: "1" } });
const { hooks } = (await ask("hooks/list", { cwds: [process.cwd()] })).data[0];
const value = Object.fromEntries(hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
await ask("config/batchWrite", { edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }] });
codex.stdin.end();
