import { afterAll, beforeAll } from "vitest";
import { startDatabase } from "../support/databases.js";
import { createSandbox } from "../support/sandbox.js";
import { openWindow } from "../support/window.js";

/** Values that appear nowhere but in rows. */
export const MARKERS = ["Quillfeather", "Marzipanwick", "Thistledown"];

export const GUESTS = `
  CREATE TABLE guest (id integer PRIMARY KEY, name varchar(40) NOT NULL, nights integer);
  INSERT INTO guest VALUES (1, '${MARKERS[0]}', 2), (2, '${MARKERS[1]}', 5), (3, '${MARKERS[2]}', NULL);`;

export const PROVIDER_NAMES = { claude: "Claude Code", codex: "Codex" };

/**
 * One window for the tests of a suite: `{ box, window, db }`. With an engine, a database of guests
 * is saved as the connection `hotel` and is on screen.
 */
export function suiteWindow({ engine, flags = [], provider, sql = "", ...sandbox } = {}) {
  const app = {};
  beforeAll(async () => {
    app.box = await createSandbox(sandbox);
    if (engine) {
      app.db = await startDatabase(engine);
      app.db.sql(GUESTS + sql);
      await app.box.connect("hotel", app.db.url, ...flags);
    }
    app.window = await openWindow(app.box);
    if (engine) await app.window.useConnection("hotel");
    if (provider) await app.window.choose("Provider", PROVIDER_NAMES[provider]);
  });
  afterAll(async () => {
    await app.window?.close();
    await app.db?.stop();
    await app.box?.close();
  });
  return app;
}
