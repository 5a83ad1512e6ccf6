import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Asks cargo, once for the whole run, where it puts debug binaries. */
export function setup() {
  if (process.env.SLUICE_TEST_BIN) return;
  const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version", "1"], {
    cwd: import.meta.dirname,
  });
  process.env.SLUICE_TEST_BIN = join(JSON.parse(metadata).target_directory, "debug");
}
