import { execFile } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { startMcp } from "../support/mcp.js";
import { until } from "../support/processes.js";
import { createSandbox } from "../support/sandbox.js";
import { freePort } from "../support/window.js";
import { Key } from "../support/window-page.js";
import { MARKERS, saved, suiteWindow } from "./fixture.js";

const FIRST_NAME = { sql: "SELECT name FROM guest WHERE id = 1" };
const FILTER = "Filter by caller, connection, event or SQL";
const TOKEN = /[0-9a-f]{64}/;

const app = suiteWindow({
  engine: "postgres",
  sql: `CREATE SCHEMA annex;
    CREATE TABLE annex.guest AS SELECT 1 AS id, 'Lodger' AS name;
    CREATE FUNCTION tax(n integer) RETURNS integer LANGUAGE plpgsql AS $$ BEGIN RETURN n * 7; END $$;`,
});

const agents = [];
afterAll(() => Promise.all(agents.map(({ running }) => running.finish())));

async function startAgent(...options) {
  agents.push(await startMcp(app.box, ...options));
  return agents.at(-1);
}

/** What another program on the window's display prints. */
async function onDisplay(program, ...args) {
  const env = { PATH: process.env.PATH, DISPLAY: app.window.display };
  return (await promisify(execFile)(program, args, { env })).stdout;
}

/** Presses Copy config, and gives what is then on the system's clipboard. */
async function copied() {
  await app.window.click("Copy config");
  await app.window.sees("Copied", ".bridge-clients");
  return onDisplay("xclip", "-out", "-selection", "clipboard");
}

const serverIn = (text) => JSON.parse(text).mcpServers.sluice;

async function namesSeenBy(agent) {
  const { connections } = (await agent.call("list_connections")).json;
  return connections.map(({ name }) => name);
}

async function setRules(...flags) {
  const args = ["connection", "set", "hotel", ...flags];
  const { code, stdout } = await app.box.terminal(args, { answer: "yes" });
  expect(code, stdout).toBe(0);
}

describe("the Bridge page", () => {
  let cursor;

  test("Copy config puts the token on the clipboard, and never in the page", async () => {
    const { window } = app;
    await window.click("Bridge");
    const marks = {
      "Claude Code": "claude mcp add",
      Codex: "[mcp_servers.sluice]",
      "VS Code": '"servers"',
      "Claude Desktop": "--no-project",
      Cursor: "workspaceFolder",
    };
    const tokens = new Set();
    for (const [client, mark] of Object.entries(marks)) {
      await window.choose("Client", client);
      await window.sees(mark, ".client-config");
      const text = await copied();
      const [token] = text.match(TOKEN);
      tokens.add(token);
      expect(await window.text(".client-config")).toBe(text.replace(token, "••••••••"));
      expect(await window.browser.getPageSource()).not.toContain(token);
    }
    expect(tokens.size).toBe(5);

    await window.click("It runs inside WSL, with Sluice on Windows");
    await window.sees("WSLENV", ".client-config");
    expect(serverIn(await copied()).env.WSLENV).toBe("SLUICE_TOKEN:SLUICE_HOME");
    await window.click("It runs inside WSL, with Sluice on Windows");
  });

  test("a tick asks what to share, and binds a running agent", async () => {
    const { window } = app;
    cursor = await startAgent(["--no-project"], { env: serverIn(await copied()).env });
    await window.click("Test");
    await window.sees("nothing is granted to Cursor", ".bridge-clients");

    await window.click("Cursor", "details[open]");
    expect(await window.valueOf("What may Cursor see?")).toBe("none");
    expect(await namesSeenBy(cursor)).toEqual([]);
    await window.click("Grant");
    await window.seesNo(".grant-question");
    const withheld = await cursor.call("query", FIRST_NAME);
    expect(withheld.json.row_count).toBe(1);
    expect(withheld.text).not.toContain(MARKERS[0]);
    await window.click("Test");
    await window.sees("Cursor sees hotel.", ".bridge-clients");

    await window.choose("What may Cursor see?", "Row values too");
    await expect
      .poll(async () => (await cursor.call("query", FIRST_NAME)).text)
      .toMatch(MARKERS[0]);
  });

  test("HTTP is off until asked for, and follows its port", async () => {
    const { window } = app;
    await window.choose("Connects by", "HTTP");
    await window.sees("HTTP is off", ".bridge-clients");
    await window.click("Switch on");
    await window.sees("Serving", ".http-state .tag");

    const other = createServer();
    onTestFinished(() => other.close());
    await once(other.listen(0, "127.0.0.1"), "listening");
    await window.fill("HTTP port", String(other.address().port));
    await window.click("Change");
    await window.sees(/Cannot listen[\s\S]*Not serving/, ".http-state");

    const port = await freePort();
    await window.fill("HTTP port", String(port));
    await window.click("Change");
    await window.sees("Serving", ".http-state .tag");
    await window.sees(`:${port}/mcp`, ".client-config");
    const { url, headers } = serverIn(await copied());
    const client = new Client({ name: "sdk", version: "1" });
    const requestInit = { headers };
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
    const reply = await client.callTool({ name: "query", arguments: FIRST_NAME });
    await client.close();
    expect(reply.content[0].text).toMatch(MARKERS[0]);
    await window.click("Test");
    await window.sees("Cursor sees hotel.", ".bridge-clients");

    await window.click("Switch off");
    await window.sees("HTTP is off", ".bridge-clients");
    await expect(fetch(url)).rejects.toThrow();
    await window.choose("Connects by", "stdio");
  });

  test("unticking revokes, and rotating stops the old token", async () => {
    const { window } = app;
    await window.click("Cursor", "details[open]");
    await expect.poll(() => namesSeenBy(cursor)).toEqual([]);

    const before = await copied();
    await window.click("Rotate token…");
    await window.click("Rotate");
    await window.sees("has a new token", ".bridge-clients");
    expect((await cursor.call("list_connections")).text).toMatch("gate.unknown_token");
    expect((await copied()).match(TOKEN)[0]).not.toBe(before.match(TOKEN)[0]);
  });

  test("a folder is granted, downgraded and revoked", async () => {
    const { window, box } = app;
    const agent = await startAgent();
    await window.click("Grant a folder", "details[open]");
    await window.fill("Folder", `${box.project}/missing`);
    await window.choose("Access", "Read and propose");
    await window.click("Grant");
    await window.sees("Cannot find the folder", ".folder-grants");
    await window.fill("Folder", box.project);
    await window.click("Grant");
    await window.sees(box.project, ".grant code");
    const grant = { folder: box.project, access: "rw", sharing: "none" };
    expect((await saved(app, "hotel")).grants).toEqual([grant]);
    await window.click("Test");
    await window.sees("Cursor sees hotel.", ".bridge-clients");

    await window.choose("Access", "Read");
    await until(async () => (await saved(app, "hotel")).grants[0].access === "ro");
    const write = { statements: ["DELETE FROM guest"], reason: "Tidy" };
    expect((await agent.call("propose_write", write)).text).toMatch("gate.read_only");
    expect(await namesSeenBy(agent)).toEqual(["hotel"]);
    await window.click("Remove this grant");
    await window.seesNo(".grant");
    expect(await namesSeenBy(agent)).toEqual([]);
  });

  test("a grant made in a terminal appears on the open page", async () => {
    const { window, box } = app;
    await setRules("--grant", `${box.project}=rw`, "--share", "all");
    await window.sees(box.project, ".grant code");
    await window.click("Close");
  });
});

describe("an outside agent's work", () => {
  const outcomeOf = async (agent, proposal, wait_seconds = 45) =>
    (await agent.call("proposal_status", { proposal, wait_seconds })).json;

  async function propose(agent, statement) {
    const { json } = await agent.call("propose_write", { statements: [statement], reason: "Why" });
    return json.proposal;
  }

  test("appears in the open log, where its query gives today's rows on its own schema", async () => {
    const { window, box, db } = app;
    await window.click("Audit log");
    await window.fill(FILTER, "test-agent annex");
    await window.sees("Nothing matches.", ".audit");
    const agent = await startAgent();
    const { json } = await agent.call("query", { ...FIRST_NAME, schema: "annex" });
    expect(json.rows).toEqual([["Lodger"]]);
    await expect
      .poll(async () => (await window.grid(".audit"))[1]?.slice(1))
      .toEqual(["test-agent", "project", "hotel", "read", FIRST_NAME.sql]);

    db.sql("UPDATE annex.guest SET name = 'Newcomer'");
    await (await window.find(".audit-row")).click();
    await window.sees(box.project, ".audit-facts");
    await window.click("Run again for rows");
    await expect.poll(() => window.grid(".audit-record")).toEqual([["name"], ["Newcomer"]]);
    await window.sees("Run again just now", ".audit-record");
    await window.click("Verify");
    await window.sees(`intact: ${box.audit().length} records`, ".audit");
  });

  test("offers to run nothing but its reads", async () => {
    const { window } = app;
    await window.fill(FILTER, "refused");
    await (await window.find(".audit-list")).click();
    await window.press(Key.ArrowDown);
    await window.sees("refused", ".audit-facts .tag");
    expect(await window.canClick("Run again for rows")).toBe(false);
    await window.click("Close");
  });

  test("asks for attention when it proposes, and learns the outcome", async () => {
    const { window, box, db } = app;
    const id = await window.xdotool("search", "--onlyvisible", "--name", "^Sluice$");
    const isUrgent = async () => /urgency/.test(await onDisplay("xprop", "-id", id, "WM_HINTS"));
    const [root] = (await window.xdotool("search", "--maxdepth", "0", "--name", "")).split("\n");
    await window.xdotool("mousemove", "1590", "990", "windowfocus", root);
    expect(await isUrgent()).toBe(false);

    const agent = await startAgent();
    const proposal = await propose(agent, "UPDATE guest SET nights = 9 WHERE id < 3");
    await window.sees(`test-agent, an outside agent in ${box.project}`, ".confirm");
    await expect.poll(isUrgent).toBe(true);
    await window.xdotool("windowfocus", "--sync", id);
    await expect.poll(isUrgent).toBe(false);

    const outcome = outcomeOf(agent, proposal);
    await window.confirmationReady();
    await window.click("Execute");
    expect(await outcome).toMatchObject({ status: "committed", rows_affected: 2 });
    expect(db.sql("SELECT sum(nights) FROM guest").trim()).toBe("18");
    await window.sees("Committed.", ".confirm");
    await window.click("Close");
  });

  test("gets the rows of a read that the person approves", async () => {
    const { window } = app;
    const agent = await startAgent();
    const reply = agent.call("query", { sql: "SELECT tax(5) AS due", ask_person: true });
    await window.sees(/Run this read\?[\s\S]*test-agent, an outside agent in/, ".confirm");
    await window.confirmationReady();
    await window.click("Run once");
    const { json } = await reply;
    expect(json).toMatchObject({ status: "read", rows: [[35]] });
    expect((await outcomeOf(agent, json.proposal)).rows).toEqual([[35]]);
    await window.seesNo("dialog");

    await window.click("Audit log");
    await window.fill(FILTER, "proposed tax(5)");
    await expect.poll(() => window.grid(".audit")).toHaveLength(2);
    await (await window.find(".audit-row")).click();
    await window.click("Run again for rows");
    await window.confirmationReady();
    await window.click("Run once");
    await expect.poll(() => window.grid(".audit-record")).toEqual([["due"], ["35"]]);
    await window.click("Close");
  });

  test("opens a closed window, once, which outlives the agent", async () => {
    const box = await createSandbox();
    const windows = () => processesIn(box.data, "sluice-desktop");
    onTestFinished(async () => {
      for (const id of windows()) process.kill(id, "SIGINT");
      await until(() => processesIn(box.data).length === 0);
      await box.close();
    });
    await box.connect("hotel", app.db.url, "--grant", `${box.project}=rw`);
    const env = { DISPLAY: app.window.display, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
    const agent = await startMcp(box, [], { env });
    expect((await agent.call("query", FIRST_NAME)).failed).toBe(false);
    expect(windows()).toEqual([]);

    const proposal = await propose(agent, "DELETE FROM guest WHERE id = 3");
    const id = await until(() => windows()[0]);
    const search = ["search", "--all", "--onlyvisible", "--pid", String(id), "--name", "^Sluice$"];
    const shown = await until(() => app.window.xdotool(...search).catch(() => ""));
    await app.window.xdotool("windowfocus", "--sync", shown);
    // WebDriver cannot reach this window. Enter does nothing until the dialog is up, then cancels.
    await until(async () => {
      await pause(1500);
      await app.window.xdotool("key", "Return");
      return (await outcomeOf(agent, proposal, 1)).status !== "waiting";
    });
    expect((await outcomeOf(agent, proposal)).status).toBe("rejected");

    await propose(await startMcp(box, [], { env }), "DELETE FROM guest WHERE id = 2");
    expect((await agent.running.finish()).code).toBe(0);
    await pause(500);
    expect(windows()).toEqual([id]);
  });
});

/** The ids of the processes that were started on a test's own data folder, and work in it. */
function processesIn(data, name = "") {
  return readdirSync("/proc").flatMap((id) => {
    try {
      const there = readlinkSync(`/proc/${id}/cwd`) === data;
      return there && readFileSync(`/proc/${id}/comm`, "utf8").startsWith(name) ? [Number(id)] : [];
    } catch {
      return [];
    }
  });
}
