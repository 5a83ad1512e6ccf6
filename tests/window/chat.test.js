import { describe, expect, test } from "vitest";
import { call, forever, say } from "../support/model.js";
import { MARKERS, suiteWindow } from "./fixture.js";

const NAMES = "SELECT name, nights FROM guest ORDER BY id";
const ROWS = [
  ["name", "nights"],
  [MARKERS[0], "2"],
  [MARKERS[1], "5"],
  [MARKERS[2], null],
];

describe.each([
  ["claude", "sqlite"],
  ["codex", "postgres"],
])("a chat with %s on %s", (provider, engine) => {
  const app = suiteWindow({ engine, provider });
  const markersSent = () => MARKERS.filter((marker) => app.box.model.received.includes(marker));

  test("shows the steps, the READ badge and the rows, and gives the model no value", async () => {
    const { window, box } = app;
    box.model.script(
      call("describe", { table: "guest" }),
      call("query", { sql: NAMES }),
      say("There are ", "**three** guests."),
    );
    await window.ask("Who is staying?");
    await window.answered("There are three guests.");

    expect(await window.texts(".step-head")).toEqual([
      expect.stringMatching(/Described\s+guest/),
      expect.stringContaining("Query"),
    ]);
    expect(await window.texts(".step .badge")).toEqual(["READ"]);
    expect(await (await window.find(".step .badge")).getAttribute("title")).not.toBe("");
    await expect.poll(() => window.grid(".transcript")).toEqual(ROWS);
    await window.sees("3 rows, values withheld", ".given");
    expect(box.model.requests).toHaveLength(3);
    expect(box.model.received).toContain("Who is staying?");
    expect(box.model.results.at(-1)).toMatch(/"row_count":\s*3/);
    expect(markersSent()).toEqual([]);
  });

  test("Share this result once gives the values for one turn", async () => {
    const { window, box } = app;
    box.model.script(say(`The longest stay is ${MARKERS[1]}'s.`));
    await window.click("Share this result once");
    await window.answered("The longest stay");
    expect(markersSent()).toEqual(MARKERS);

    box.model.script(say("Nothing more to add."));
    await window.ask("Anything else?");
    await window.answered("Nothing more to add.");
    expect(box.model.received).toContain("Who is staying?");
    expect(markersSent()).toEqual([]);
  });

  test("values go while sharing is on, and none after, even those the model repeated", async () => {
    const { window, box } = app;
    await window.choose("Sharing", "Values shared");
    await window.find(".sharing-all");
    box.model.script(call("query", { sql: NAMES }), say(`First came ${MARKERS[0]}.`));
    await window.ask("Who came first?");
    await window.answered(`First came ${MARKERS[0]}.`);
    expect(markersSent()).toEqual(MARKERS);
    await window.sees("3 rows, values shared", ".given");

    await window.choose("Sharing", "Values withheld");
    await window.find(".sharing-none");
    box.model.script(call("query", { sql: NAMES }), say("I cannot see them now."));
    await window.ask("And who came last?");
    await window.answered("I cannot see them now.");
    expect(box.model.received).toContain("Who came first?");
    expect(markersSent()).toEqual([]);
    await expect.poll(() => window.grid(".transcript")).toEqual(ROWS);
  });

  test("Stop ends the agent's processes and keeps what was said", async () => {
    const { window, box } = app;
    box.model.script(say("Let me think about", forever));
    await window.ask("Take your time.");
    await expect.poll(() => box.model.requests).toHaveLength(1);
    // Codex prints a message only when it is whole.
    if (provider === "claude") await window.sees("Let me think about", ".transcript");
    expect(box.agentProcesses()).not.toEqual([]);

    await window.click("Stop");
    await window.answered(/Stopped/);
    await expect.poll(() => box.agentProcesses()).toEqual([]);
    await expect.poll(() => box.model.requests[0].closed).toBe(true);
    if (provider === "claude") await window.sees("Let me think about", ".transcript");
  });

  test("Stop cancels the running statement", async () => {
    const { window, box } = app;
    const sql = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n`;
    const activity = `SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query = '${sql}'`;
    const expectActive = (count) =>
      engine === "postgres" && expect.poll(() => app.db.sql(activity)).toBe(count);
    box.model.script(call("query", { sql }));
    await window.ask("Count them all.");
    await window.find(".step .spinner");
    await expectActive("1");
    await window.click("Stop");
    await window.seesNo(".transcript[aria-busy=true]");
    await expectActive("0");
    await window.sees("Stopped", ".step .notice");
  });

  test("freeze from a terminal stops a running chat, and a refused message stays typed", async () => {
    const { window, box } = app;
    box.model.script(say("Still going", forever), call("query", { sql: NAMES }));
    await window.ask("Keep going.");
    await expect.poll(() => box.model.requests).toHaveLength(1);

    expect((await box.terminal(["freeze"])).code).toBe(0);
    await window.sees("Agents are frozen", ".frozen-banner");
    await window.answered(/frozen/i);
    await expect.poll(() => box.agentProcesses()).toEqual([]);

    await window.ask("Are you there?");
    await window.sees(/frozen/i, ".chat-notices");
    expect(await window.valueOf("Message to the assistant")).toBe("Are you there?");
    expect(box.model.requests).toHaveLength(1);

    await window.runSql("SELECT count(*) AS n FROM guest");
    await expect.poll(() => window.grid()).toEqual([["n"], ["3"]]);
    await window.click("Unfreeze", ".frozen-banner");
    await window.seesNo(".frozen-banner");
  });

  test("the conversation, the draft and the editor's text are back after a restart", async () => {
    const { window, box } = app;
    await window.restart();
    await window.sees(`First came ${MARKERS[0]}.`, ".transcript");
    await expect.poll(() => window.grid(".transcript")).toEqual(ROWS);
    await window.sees("SELECT count(*) AS n FROM guest", ".cm-content");
    expect(await window.valueOf("Message to the assistant")).toBe("Are you there?");

    box.model.script(say("Yes, still here."));
    await window.click("Send");
    await window.answered("Yes, still here.");
    expect(box.model.received).toContain("Who is staying?");
    expect(markersSent()).toEqual([]);
  });
});
