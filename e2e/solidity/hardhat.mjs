// Follows each import on standard input with Hardhat 3's own resolver, and prints the file, or "" if it finds none.
import { readFileSync, realpathSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { ResolverImplementation } from "hardhat/internal/lsp-helpers";

const { Folder, Imports } = JSON.parse(readFileSync(0, "utf8"));
const root = realpathSync(Folder);
const resolver = await ResolverImplementation.create(root, (file) => readFile(file, "utf8"));
const files = [];
for (const [from, importPath] of Imports) {
  const importer = await resolver.resolveProjectFile(join(root, from));
  const found = await resolver.resolveImport(importer.value, importPath);
  files.push(found.success ? relative(root, found.value.file.fsPath).replaceAll(sep, "/") : "");
}
console.log(JSON.stringify(files));
