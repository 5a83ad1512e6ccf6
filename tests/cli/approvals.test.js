import { beforeEach, expect, test } from "vitest";
import { CUSTOMERS, eachWithSandbox, eachWithShop, PLANTED } from "../support/fixtures.js";
import { startMcp } from "../support/mcp.js";
import { call, say } from "../support/model.js";
import { until } from "../support/processes.js";

const RENAME = "update customer set name = 'Bob' where id = 2 returning email";
const RENAMED = ["Ada", "Bob", "Cy"];

let box;
let db;
eachWithSandbox((made) => (box = made));
eachWithShop("sqlite", (made) => (db = made));
beforeEach(() => box.connect("shop", db.url, "--grant", `${box.project}=rw`));

test.each([
  ["yes", "committed", RENAMED],
  ["no", "rejected", CUSTOMERS],
])("answering %s to an outside agent's proposal tells it: %s", async (answer, status, names) => {
  const agent = await startMcp(box);
  const { proposal } = (await agent.call("propose_write", { statements: [RENAME] })).json;
  const outcome = agent.call("proposal_status", { proposal, wait_seconds: 45 });

  expect((await box.sluice(["approvals"], { input: "yes\n" })).stderr).toMatch(/terminal/);
  const { stdout } = await box.terminal(["approvals"], { answer });
  expect(stdout).toContain("agent test-agent");
  expect((await outcome).json.status).toBe(status);
  expect(db.names()).toEqual(names);
});

test("`apply` with no terminal waits for the person, and is not shown rows", async () => {
  const applying = box.sluice(["apply", "shop", box.write("project/change.sql", RENAME)]);
  await until(() => box.audit().at(-1).event === "proposed");
  expect(db.names()).toEqual(CUSTOMERS);

  await box.terminal(["approvals"], { answer: "yes" });
  const { code, stdout, stderr } = await applying;
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ status: "committed", rows_affected: 1 });
  expect(stdout + stderr).not.toContain("bo@example.test");
});

test("`ask` with no terminal prints only what the folder's grant shares", async () => {
  box.model.script(call("query", { sql: "select email from customer" }), say("Three."));
  const { code, stdout, stderr } = await box.sluice(["ask", "shop", "Emails?"]);
  expect(code, stderr).toBe(0);
  expect(stdout).toContain('"row_count":3');
  expect(stdout + stderr).not.toContain(PLANTED);
});

test("under the `ask` policy, a read is put to the person while the model waits", async () => {
  await box.sluice(["connection", "set", "shop", "--policy", "ask"]);
  box.model.script(call("query", { sql: "select email from customer" }), say("Three."));
  const { code, stdout } = await box.terminal(["ask", "shop", "Emails?"], { answer: "yes" });
  expect(code, stdout).toBe(0);
  expect(stdout).toContain(PLANTED);
  expect(box.model.results[0]).toContain('"row_count":3');
  expect(box.model.received).not.toContain(PLANTED);
});

test("a yes typed before a proposal was shown does not confirm it", async () => {
  const agent = await startMcp(box);
  await agent.call("propose_write", { statements: [RENAME] });
  await agent.call("propose_write", { statements: ["delete from customer where id = 3"] });
  const running = box.start(["approvals"], { terminal: true });
  await running.printed(/Type yes/);
  running.type("yes\nyes");
  await running.printed(/delete from customer.*Type yes/s);
  running.type("no");
  await running.done;
  expect(db.names()).toEqual(RENAMED);
});

test("a prompt ends when its proposal is voided", async () => {
  await (await startMcp(box)).call("propose_write", { statements: [RENAME] });
  const running = box.start(["approvals"], { terminal: true });
  await running.printed(/Type yes/);
  await box.sluice(["freeze"]);
  expect(await running.done).toMatchObject({ code: 1, stdout: expect.stringMatching(/frozen/) });
});
