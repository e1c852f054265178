// Asks the real upgrades-core whether each contract of one set of sources can be upgraded to its namesake in another.
// The input is { before, after }, each from path to text. The output is a map from "path:Name" to the verdict.
import { readFileSync } from "node:fs";
import upgrades from "@openzeppelin/upgrades-core";
import { unfoldStorageLayout } from "@openzeppelin/upgrades-core/dist/validate/query.js";
import solc from "solc";

const version = solc.version().split("+")[0];
const options = upgrades.withValidationDefaults({ kind: "transparent" });

function compile(input) {
  const output = JSON.parse(solc.compile(JSON.stringify(input)));
  const errors = (output.errors ?? []).filter((error) => error.severity === "error");
  if (errors.length > 0) throw new Error(errors.map((error) => error.formattedMessage).join("\n"));
  return output;
}

function layouts(files) {
  const sources = Object.fromEntries(Object.entries(files).map(([path, content]) => [path, { content }]));
  const input = { language: "Solidity", sources, settings: { outputSelection: { "*": { "": ["ast"], "*": ["storageLayout"] } } } };
  const output = compile(input);
  const hasNamespaces = Object.values(files).some((text) => text.includes("erc7201:"));
  const namespaced = hasNamespaces ? compile(upgrades.makeNamespacedInput(input, output, version)) : undefined;
  // Layouts need no bytecode, and making it would take minutes.
  for (const contract of Object.values(output.contracts).flatMap(Object.values)) {
    contract.evm = { bytecode: { object: "", linkReferences: {} }, methodIdentifiers: {} };
  }
  const data = upgrades.validate(output, upgrades.solcInputOutputDecoder(input, output), version, input, namespaced);
  return new Map(Object.keys(data).map((name) => [name, unfoldStorageLayout(data, name)]));
}

const sets = JSON.parse(readFileSync(0, "utf8"));
const before = layouts(sets.before);
const verdicts = [...layouts(sets.after)]
  .filter(([name]) => before.has(name))
  .map(([name, layout]) => {
    const report = upgrades.getStorageUpgradeReport(before.get(name), layout, options);
    return [name, { safe: report.ok, why: report.ops.map((op) => op.kind).join(" ") }];
  });
console.log(JSON.stringify(Object.fromEntries(verdicts)));
