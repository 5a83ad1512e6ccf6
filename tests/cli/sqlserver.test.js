import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { startDatabase } from "../support/databases.js";
import { eachWithSandbox, PLANTED } from "../support/fixtures.js";
import { call, resultJson, say } from "../support/model.js";
import { PROVIDERS } from "../support/sandbox.js";

/** Otherwise the server is an imitation, which has `customer` already and writes only to #tables. */
const real = Boolean(process.env.SLUICE_TEST_SQLSERVER_URL);

const CUSTOMER = `drop table if exists customer;
  create table customer (id int primary key, name nvarchar(40), email nvarchar(60));
  insert into customer values (1, N'Ada', N'${PLANTED}'), (2, N'Bo', N''), (3, N'Cy', null);`;

let box;
let db;
eachWithSandbox((made) => (box = made));
beforeAll(async () => {
  db = await startDatabase("sqlserver");
});
afterAll(() => db?.stop());
beforeEach(({ skip }) => {
  if (!db) skip("the imitation of SQL Server is not installed");
  if (real) sqlcmd(CUSTOMER);
});

function sqlcmd(sql) {
  const { hostname, port, username, password, pathname } = new URL(db.url);
  const env = {
    PATH: `/opt/mssql-tools18/bin:${process.env.PATH}`,
    SQLCMDSERVER: `${hostname},${port || 1433}`,
    SQLCMDUSER: decodeURIComponent(username),
    SQLCMDPASSWORD: decodeURIComponent(password),
  };
  const flags = ["-d", pathname.slice(1), "-C", "-b", "-h", "-1", "-W"];
  const query = ["-Q", `set nocount on; ${sql}`];
  return execFileSync("sqlcmd", [...flags, ...query], { env, encoding: "utf8" }).trim();
}

/** Whether a statement has reached the server. The imitation refuses writes itself, so its log tells. */
const wasSent = (text) =>
  real
    ? sqlcmd(`select count(*) from customer where name = N'${text}'`) !== "0"
    : readFileSync(db.log, "utf8").includes(text);

const stages = () => {
  const wanted = ["proposed", "confirmed", "committed", "rolled_back"];
  return box.audit().flatMap(({ event }) => (wanted.includes(event) ? [event] : []));
};

describe.each(PROVIDERS)("with %s", (provider) => {
  const ask = (question) => ["ask", "shop", question, "--provider", provider];
  const looks = [
    call("search_schema", { text: "customer" }),
    call("describe", { table: "customer" }),
    call("preview", { table: "customer" }),
    call("query", { sql: "select top (2) id, email from dbo.[customer] order by id" }),
    call("query", { sql: "select cast(email as int) from customer where id = 1" }),
    say("There are three customers."),
  ];

  test("the person sees the rows, and the model only their shape", async () => {
    await box.connect("shop", db.url);
    box.model.script(...looks);
    const { code, stdout } = await box.terminal(ask("Who are our customers?"));

    expect(code, stdout).toBe(0);
    expect(stdout).toContain(PLANTED);
    const [found, described, previewed, queried, failed] = box.model.results;
    expect(found).toContain("customer");
    expect(described).toContain("nvarchar");
    expect(resultJson(previewed).row_count).toBe(3);
    expect(resultJson(queried).row_count).toBe(2);
    expect(failed).toContain("could not be converted");
    expect(box.model.received).toContain("TOP (n)");
    expect(box.model.received).not.toContain(PLANTED);
  });

  test("with sharing on, the model is given the values", async () => {
    await box.connect("shop", db.url, "--share", "all");
    box.model.script(...looks);
    const { code, stdout } = await box.terminal(ask("Who are our customers?"));

    expect(code, stdout).toBe(0);
    const [, , , queried, failed] = box.model.results;
    expect(resultJson(queried).rows).toEqual([
      [1, PLANTED],
      [2, ""],
    ]);
    expect(failed).toContain(PLANTED);
  });

  test("a proposed batch is not sent until the person confirms it", async () => {
    await box.connect("shop", db.url);
    const name = `Di by ${provider}`;
    const statements = real
      ? [`insert into customer values (4, N'${name}', null)`]
      : ["create table #added (name nvarchar(40))", `insert into #added values (N'${name}')`];
    box.model.script(
      call("query", { sql: statements.at(-1) }),
      call("propose_write", { statements, reason: "As asked" }),
      say("Proposed."),
      say("Done."),
    );
    const running = box.start(ask("Add Di"), { terminal: true });
    await running.printed(/Type yes to confirm/);
    expect(box.model.results[0]).toContain("propose_write");
    expect(wasSent(name)).toBe(false);

    running.type("yes");
    expect((await running.done).code, running.stdout).toBe(0);
    expect(wasSent(name)).toBe(true);
    expect(stages()).toEqual(["proposed", "confirmed", "committed"]);
  });
});

describe("a confirmed file", () => {
  const apply = async (sql) => {
    await box.connect("shop", db.url);
    return box.terminal(["apply", "shop", box.write("project/change.sql", sql)], { answer: "yes" });
  };

  test("runs its GO batches on one connection, in one transaction", async () => {
    const { code, stdout } = await apply(
      `create table #note (n int)\nGO\ninsert into #note values (20), (22)\ngo
      select concat('sum=', sum(n), ' open=', @@trancount) as found from #note\nGO\n`,
    );
    expect(code, stdout).toBe(0);
    expect(stdout).toContain("sum=42 open=1");
    expect(stages()).toEqual(["proposed", "confirmed", "committed"]);
  });

  test("stops at a failure and is rolled back", async () => {
    const first = real ? "update customer set name = N'undone'" : "create table #undone (n int)";
    const { code, stdout } = await apply(
      `${first}\nGO\nselect 1 / 0\nGO\nupdate customer set name = N'too late'`,
    );
    expect(code).not.toBe(0);
    expect(stdout).toMatch(/divide by zero/i);
    expect(stages().at(-1)).toBe("rolled_back");
    expect(wasSent("too late")).toBe(false);
    if (real) expect(wasSent("undone")).toBe(false);
    else expect(readFileSync(db.log, "utf8").split("#undone")[1]).toContain("ROLLBACK TRANSACTION");
  });
});
