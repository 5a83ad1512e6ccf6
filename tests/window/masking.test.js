import { describe, expect, test } from "vitest";
import { call, say } from "../support/model.js";
import { MARKERS, suiteWindow } from "./fixture.js";

describe("masked sharing", () => {
  const app = suiteWindow({ engine: "sqlite" });

  test("gives the model all but the columns that were marked", async () => {
    const { window, box } = app;
    await window.choose("Sharing", "Values masked");
    await window.click("No column is masked");
    await window.fill("Filter columns", "guest.name");
    await (await window.find(".markable input")).click();
    await window.sees("1 column marked", ".sensitive footer");
    await window.click("Close");

    box.model.script(
      call("query", { sql: "SELECT name, id + 7340 AS room FROM guest" }),
      say("Rooms."),
    );
    await window.ask("Which rooms?");
    await window.answered("Rooms.");
    await window.sees("3 rows, values shared, except name", ".given");
    await expect.poll(() => window.grid(".transcript")).toContainEqual([MARKERS[0], "7341"]);
    expect(box.model.results.at(-1)).toContain("7341");
    for (const marker of MARKERS) expect(box.model.received).not.toContain(marker);
  });
});
