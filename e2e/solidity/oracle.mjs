// Lints input.sol in each of the folders on standard input with the real Solhint.
import { readFileSync } from "node:fs";
import solhint from "solhint";

function lint(folder) {
  process.chdir(folder);
  try {
    const config = JSON.parse(readFileSync(".solhint.json", "utf8"));
    return solhint
      .processStr(readFileSync("input.sol", "utf8"), config, "input.sol")
      .messages.map((m) => `${m.line}:${m.column} ${m.severity === 2 ? "error" : "warning"} ${m.ruleId ?? "syntax"}`);
  } catch (error) {
    return [`crash ${error.name}`];
  }
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(lint)));
