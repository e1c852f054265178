// Starts the project's ESLint command on those of some files that its own search of the folders would lint.
// Named on its command line, a file is linted even where that search would pass it over.
"use strict";

const path = require("node:path");

/**
 * @typedef {object} Job
 * @property {string} package The folder of ESLint.
 * @property {string} command Its script.
 * @property {string[]} options
 * @property {string[]} files
 * @property {string} flatConfig Empty for the old configs.
 * @property {string[] | null} innerConfigs
 * @property {string[] | null} extensions Null if the project has no command for ESLint.
 */

/** @typedef {(file: string) => Promise<"lint" | "ignore" | "pass over">} Judge */

/**
 * From version 10, a file is linted by the nearest config, even in a folder that the outer one ignores.
 * @param {Job} job
 * @returns {Promise<Judge>}
 */
async function flatJudge(job) {
  /** @type {string[]} */
  const ignored = [];
  const api = job.innerConfigs && require(path.join(job.package, "lib/api.js"));
  if (api && parseInt(api.ESLint.version) >= 10) {
    const outer = new api.ESLint({ overrideConfigFile: job.flatConfig, cwd: path.dirname(job.flatConfig) });
    for (const config of job.innerConfigs ?? []) {
      const folder = path.dirname(config) + path.sep;
      if (await outer.isPathIgnored(folder + "index.js")) ignored.push(folder);
    }
  }
  return async (file) => (ignored.some((folder) => file.startsWith(folder)) ? "ignore" : "lint");
}

/**
 * With the old configs, a search finds .js files, those that an override names, and those that the command does.
 * @param {Job} job
 * @returns {Judge}
 */
function oldJudge(job) {
  const api = require(path.join(job.package, "lib/unsupported-api.js"));
  if (!api.FileEnumerator) return async () => "lint"; // ESLint will say that it no longer reads them.
  const enumerator = new api.FileEnumerator();
  const eslint = new (api.LegacyESLint ?? require(path.join(job.package, "lib/api.js")).ESLint)();
  const { extensions } = job;
  return async (file) => {
    const isScript = /\.([cm]?[jt]sx?|vue)$/.test(file);
    if (extensions?.includes(path.extname(file)) || file.endsWith(".js")) return "lint";
    try {
      if (!extensions?.length && enumerator.isTargetPath(file)) return "lint";
      if (isScript && (await eslint.isPathIgnored(file))) return "ignore";
      // Without a command to go by, a parser shows that the config is for more than JavaScript.
      if (isScript && !extensions && (await eslint.calculateConfigForFile(file)).parser) return "lint";
    } catch {
      if (isScript && !extensions?.length) return "lint"; // ESLint will say what is wrong with the config.
    }
    return "pass over";
  };
}

/** @param {Job} job */
async function launch(job) {
  // A script on standard input has these as globals. An ES module that asks for one must not get this script's.
  for (const name of ["require", "module", "exports", "__dirname", "__filename"]) Reflect.deleteProperty(globalThis, name);
  // typescript-eslint tells by this that no file will change, and then runs faster.
  process.argv = [process.argv[0], job.command];
  const judge = job.flatConfig ? await flatJudge(job) : oldJudge(job);
  const files = [];
  const ignored = [];
  for (const file of job.files) {
    const verdict = await judge(file);
    if (verdict === "lint") files.push(file);
    if (verdict === "ignore") ignored.push({ filePath: file, messages: [{ message: "File ignored" }] });
  }
  process.stdout.write(JSON.stringify(ignored) + "\n");
  if (files.length > 0) {
    process.argv = [...process.argv, ...job.options, "--", ...files];
    require(job.command);
  }
}

module.exports = launch;
