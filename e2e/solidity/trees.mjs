// Compares each tree on standard input with the one that Solhint's parser makes of the same source.
import { readFileSync } from "node:fs";
import parser from "@solidity-parser/parser";

/** @param {string} source */
function parse(source) {
  try {
    return parser.parse(source, { loc: true, range: true });
  } catch (error) {
    return String(error);
  }
}

/** @param {{source: string, tree: unknown}} file @returns {string} Where they first differ, or "". */
function compare({ source, tree }) {
  const ours = JSON.stringify(tree);
  const theirs = JSON.stringify(parse(source));
  let at = 0;
  while (at < theirs.length && ours[at] === theirs[at]) at++;
  const around = (/** @type {string} */ text) => text.slice(Math.max(0, at - 200), at + 200);
  return ours === theirs ? "" : `got  ${around(ours)}\nwant ${around(theirs)}`;
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(compare)));
