// Gives each program on standard input to the real solc, and prints its errors.
// A program is { Files, Entry }: Entry lists what to compile, and the rest of Files or of Shared may be imported.
import { readFileSync } from "node:fs";
import solc from "solc";

const { Shared, Programs } = JSON.parse(readFileSync(0, "utf8"));

function errorsOf({ Files, Entry }) {
  const text = (path) => Files[path] ?? Shared?.[path];
  const read = (path) => (text(path) === undefined ? { error: "not found" } : { contents: text(path) });
  const sources = Object.fromEntries(Entry.map((path) => [path, { content: text(path) }]));
  const output = JSON.parse(solc.compile(JSON.stringify({ language: "Solidity", sources, settings: { outputSelection: {} } }), { import: read }));
  return (output.errors ?? [])
    .filter((error) => error.severity === "error")
    .map(({ errorCode, message, sourceLocation: at }) => ({
      Rule: `solc-${errorCode}`,
      Message: message,
      Path: at?.file,
      Line: at?.start >= 0 ? Buffer.from(text(at.file)).subarray(0, at.start).toString().split("\n").length : 0,
    }));
}

console.log(JSON.stringify(Programs.map(errorsOf)));
