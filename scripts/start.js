// Sets up, builds and opens the window. `npm start -- --release` builds it optimised.
import { join } from "node:path";
import { run } from "./run.js";
import { buildPage, installNodePackages, requireRust, targetFolder } from "./setup.js";
import { installToBuild } from "./system-packages.js";

const release = process.argv.includes("--release");

requireRust();
installToBuild();
installNodePackages();
buildPage();
const programs = ["--bin", "sluice", "--bin", "sluice-desktop"];
run(["cargo", "build", "--locked", "--workspace", ...programs, ...(release ? ["--release"] : [])]);

const folder = join(targetFolder(), release ? "release" : "debug");
console.log(`\nThe command-line program is ${join(folder, "sluice")}`);
run([join(folder, "sluice-desktop")]);
