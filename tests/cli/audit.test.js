import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { eachWithSandbox, eachWithShop } from "../support/fixtures.js";
import { startMcp } from "../support/mcp.js";

let box;
let db;
let name;
let day;
eachWithSandbox((made) => (box = made));
eachWithShop("sqlite", (made) => (db = made));

beforeEach(async () => {
  await box.connect("shop", db.url, "--grant", `${box.project}=ro`);
  const agent = await startMcp(box);
  for (const id of [1, 2, 3, 4]) {
    await agent.call("query", { sql: `select name from customer where id = ${id}` });
  }
  await agent.running.finish();
  name = readdirSync(join(box.data, "audit")).findLast((file) => file.endsWith(".jsonl"));
  day = join(box.data, "audit", name);
});

const verify = (...flags) => box.sluice(["audit", "verify", ...flags]);

test("an untouched log verifies, also against a head noted earlier", async () => {
  const head = (await box.sluice(["audit", "head"])).stdout.trim();
  expect(head).toBe(box.audit().at(-1).hash);
  await box.sluice(["freeze"]);

  expect((await verify()).code).toBe(0);
  expect((await verify("--head", head)).code).toBe(0);
  expect((await verify("--head", "f".repeat(64))).code).not.toBe(0);
  expect((await box.terminal(["audit", "tail"])).stdout).toContain("where id = 4");
});

test.each([
  ["an edited line", (lines) => lines.with(2, lines[2].replace("customer", "supplier")), 3],
  ["a removed line", (lines) => lines.toSpliced(1, 1), 2],
  ["reordered lines", (lines) => lines.with(1, lines[2]).with(2, lines[1]), 2],
  ["a cut tail", (lines) => lines.slice(0, -1), 5],
])("%s is found, with its file and line", async (_, tamper, line) => {
  const lines = readFileSync(day, "utf8").split(/(?<=\n)/);
  expect(lines).toHaveLength(5);
  writeFileSync(day, tamper(lines).join(""));

  const { code, stdout, stderr } = await verify();
  expect(code).not.toBe(0);
  expect(stdout + stderr).toMatch(new RegExp(`${name}(:|,? line )${line}\\b`));
});

test("a deleted day is found, also after more has been logged", async () => {
  rmSync(day);
  const { code, stdout, stderr } = await verify();
  expect(code).not.toBe(0);
  expect(stdout + stderr).toContain(name);

  await box.sluice(["freeze"]);
  expect((await verify()).code).not.toBe(0);
});
