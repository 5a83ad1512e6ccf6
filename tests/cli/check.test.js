import { expect, test } from "vitest";
import { CUSTOMERS, eachWithSandbox, eachWithShop } from "../support/fixtures.js";

let box;
let db;
eachWithSandbox((made) => (box = made));
eachWithShop("postgres", (made) => (db = made));

test.each([
  ["select 'delete from customer'", "read"],
  ["with gone as (delete from customer returning id) select * from gone", "write"],
  ["drop table customer", "ddl"],
  ["select mystery()", "unknown"],
  ["select 1; select 2", "refused"],
])("%s is %s", async (sql, verdict) => {
  const { code, stdout } = await box.sluice(["check", sql, "--dialect", "postgres"]);
  expect(stdout.toLowerCase()).toMatch(new RegExp(`^${verdict}`));
  expect(code === 0).toBe(verdict === "read");
});

test("the statement may come on standard input", async () => {
  expect((await box.sluice(["check"], { input: "select 1" })).code).toBe(0);
  expect((await box.sluice(["check"], { input: "delete from t" })).code).not.toBe(0);
});

test("--jsonl gives one verdict a line, for a malformed line too", async () => {
  const lines = [
    JSON.stringify({ dialect: "mysql", sql: "select `a` from t" }),
    "not json",
    JSON.stringify({ dialect: "sqlite", sql: "update t set a = 1" }),
  ];
  const { code, stdout } = await box.sluice(["check", "--jsonl"], { input: lines.join("\n") });
  expect(code).toBe(0);
  const verdicts = stdout.trim().split("\n").map(JSON.parse);
  expect(verdicts.map((line) => line.verdict)).toEqual(["read", "refused", "write"]);
  for (const line of verdicts) expect(line.reason && line.message).toBeTruthy();
});

test("--url sees the write behind a view, and runs nothing", async () => {
  db.sql(`create function rename_all() returns integer language sql
            as 'update customer set name = ''X''; select 1';
          create view harmless as select rename_all()`);
  const sql = "select * from harmless";
  expect((await box.sluice(["check", sql, "--dialect", "postgres"])).code).toBe(0);

  const { code, stdout } = await box.sluice(["check", sql, "--url", db.url]);
  expect(code).not.toBe(0);
  expect(stdout).toContain("rename_all");
  expect(db.names()).toEqual(CUSTOMERS);
});
