// Compiles the sources on standard input with the real solc, and prints what it knows about each node and contract.
import { readFileSync } from "node:fs";
import solc from "solc";

const files = JSON.parse(readFileSync(0, "utf8"));
const sources = Object.fromEntries(Object.entries(files).map(([path, content]) => [path, { content }]));
const outputSelection = { "*": { "": ["ast"], "*": ["abi", "evm.methodIdentifiers", "storageLayout", "transientStorageLayout"] } };
const output = JSON.parse(solc.compile(JSON.stringify({ language: "Solidity", sources, settings: { outputSelection } })));
const errors = (output.errors ?? []).filter((error) => error.severity === "error");
if (errors.length > 0) throw new Error(errors[0].formattedMessage);

function walk(value, visit) {
  if (value === null || typeof value !== "object") return;
  if (value.nodeType && "id" in value) visit(value);
  for (const [key, child] of Object.entries(value)) if (key !== "AST" && key !== "symbolAliases") walk(child, visit);
}

const span = (src) => src.split(":").map(Number);
const places = new Map();
for (const [path, { ast }] of Object.entries(output.sources)) walk(ast, (node) => places.set(node.id, `${path}:${span(node.src)[0]}`));

const described = {};
for (const [path, { ast }] of Object.entries(output.sources)) {
  const file = (described[path] = { Nodes: [], Contracts: {} });
  const add = (src, facts) => file.Nodes.push({ Start: span(src)[0], End: span(src)[0] + span(src)[1], ...facts });
  walk(ast, (node) => {
    // A built-in has a negative id, and so no place.
    const Ref = places.get(node.referencedDeclaration ?? node.function) ?? "";
    if (node.nodeType === "IdentifierPath") add(node.src, { Ref });
    else if ("isLValue" in node || node.nodeType === "Identifier") add(node.src, { Ref, Type: node.typeDescriptions.typeString });
    for (const use of node.externalReferences ?? []) add(use.src, { Ref: places.get(use.declaration) });
    if (node.nodeType === "ContractDefinition") {
      const { abi, evm, storageLayout, transientStorageLayout } = output.contracts[path][node.name];
      const Lineage = node.linearizedBaseContracts.map((id) => places.get(id));
      file.Contracts[node.name] = { Lineage, ABI: abi, Selectors: evm.methodIdentifiers, Storage: storageLayout, Transient: transientStorageLayout };
    }
  });
}
console.log(JSON.stringify(described));
