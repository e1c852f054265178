// Compiles each job on standard input with the real solc, and prints its errors and the ABI of each contract.
import { readFileSync } from "node:fs";
import solc from "solc";

function compile({ Folder, Files, Remappings }) {
  const read = (file) => {
    try {
      return { contents: readFileSync(`${Folder}/${file}`, "utf8") };
    } catch (error) {
      return { error: error.message };
    }
  };
  const sources = Object.fromEntries(Files.map((file) => [file, { content: read(file).contents }]));
  const input = { language: "Solidity", sources, settings: { remappings: Remappings ?? [], outputSelection: { "*": { "*": ["abi"] } } } };
  const output = JSON.parse(solc.compile(JSON.stringify(input), { import: read }));
  return {
    errors: (output.errors ?? []).filter((error) => error.severity === "error").map((error) => error.formattedMessage),
    abi: Object.fromEntries(Object.entries(output.contracts ?? {}).map(([file, contracts]) => [file, JSON.stringify(contracts)])),
  };
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(compile)));
