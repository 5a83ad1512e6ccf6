import { call, newJob } from "../../api/backend";
import type { CatalogObject, Place } from "../../api/bindings";
import { Runner } from "./runs";

/** A connection's editor session and results, which stay while another connection is shown. */
type ConsoleTab = {
  id: string;
  runner: Runner;
  /** Set while the editor is on screen. */
  insert?: (sql: string) => void;
};

const tabs = new Map<string, ConsoleTab>();

export function consoleOf(connection: string): ConsoleTab {
  const tab = tabs.get(connection) ?? { id: newJob(), runner: new Runner() };
  tabs.set(connection, tab);
  return tab;
}

export async function closeConsole(connection: string) {
  await call("close_console", { tab: consoleOf(connection).id });
  tabs.delete(connection);
}

export function openRows(place: Place, object: CatalogObject) {
  const sql = call("preview_sql", { place, object });
  return consoleOf(place.connection).runner.runSuggested(place, sql, object.name);
}
