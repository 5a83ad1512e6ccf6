import { existsSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { attempt, outputOf, ROOT, run, stop, succeeds } from "./run.js";

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "sluice");

/**
 * NaN for a file that is not there, which is then neither older nor newer than any.
 * @param {string[]} path
 */
const changed = (...path) =>
  statSync(join(ROOT, ...path), { throwIfNoEntry: false })?.mtimeMs ?? Number.NaN;

export function requireRust() {
  if (!succeeds("cargo", "--version")) stop("Sluice needs Rust 1.95 or later: https://rustup.rs");
}

export function installNodePackages(folder = ".") {
  if (changed(folder, "node_modules/.package-lock.json") >= changed(folder, "package-lock.json"))
    return;
  run(["npm", "ci", "--include=dev", "--no-audit", "--no-fund"], { cwd: join(ROOT, folder) });
}

/** The window embeds the page, so building it needlessly would also relink the window. */
export function buildPage() {
  const sources = outputOf(
    "git",
    "ls-files",
    "-co",
    "--exclude-standard",
    "ui",
    "package-lock.json",
  );
  const built = changed("ui/dist/index.html");
  const files = sources.split("\n").filter(Boolean);
  if (files.length > 0 && files.every((name) => changed(name) < built)) return;
  run(["npm", "run", "build:ui"]);
}

/** @returns {string} */
export const targetFolder = () =>
  JSON.parse(outputOf("cargo", "metadata", "--no-deps", "--format-version", "1")).target_directory;

/** Servers that no system package gives. They live in the user's cache folder. */
export function installCachedServers() {
  if (process.platform !== "linux") return;
  const conda = ["micromamba", "mamba", "conda"].find((name) => succeeds(name, "--version"));
  cache("mysql", "bin/mysqld", "MySQL 8.4, which needs micromamba or conda,", (folder) => [
    [
      conda ?? "micromamba",
      "create",
      "-yq",
      "-p",
      folder,
      "--override-channels",
      "-c",
      "conda-forge",
      "mysql-server=8.4",
      "mysql-client=8.4",
    ],
  ]);
  cache("pysqlbridge", "bin/pysqlbridge", "The imitation of SQL Server", (folder) => [
    ["python3", "-m", "venv", folder],
    [join(folder, "bin/pip"), "install", "-q", "pysqlbridge==2.1.3"],
  ]);
}

/**
 * @param {string} name
 * @param {string} program The file that shows it to be installed.
 * @param {string} title
 * @param {(folder: string) => string[][]} steps
 */
function cache(name, program, title, steps) {
  const folder = join(CACHE, name);
  if (existsSync(join(folder, program))) return;
  rmSync(folder, { recursive: true, force: true });
  if (!steps(folder).every((step) => attempt(step))) {
    console.warn(`\n${title} could not be installed, so its tests will be SKIPPED.`);
  }
}
