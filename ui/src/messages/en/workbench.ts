import type { Effect, ObjectKind } from "../../api/bindings";
import { count, number } from "./words";

export const schema = {
  title: "Schema",
  filter: "Filter tables",
  database: "Database",
  schema: "Schema",
  noDatabase: "No database",
  allSchemas: "All schemas",
  empty: "No tables here yet.",
  noDefinition: "This login may not read its definition.",
  partitions: (parts: number) => count(parts, "partition"),
  estimate: (rows: number) => rows.toLocaleString("en", { notation: "compact" }),
  primaryKey: "Primary key",
  references: (target: string) => `References ${target}`,
  notNull: "not null",
  index: "index",
  unique: "unique",
  kinds: {
    table: "Table",
    view: "View",
    materialized_view: "Materialized view",
    foreign_table: "Foreign table",
    function: "Function",
    procedure: "Procedure",
  } satisfies Record<ObjectKind, string>,
};

export const editor = {
  label: "SQL editor",
  placeholder: "Write SQL, or open a table on the left",
  run: "Run",
  runSelection: "Run selection",
};

export const results = {
  label: "Results",
  empty: "Results appear here",
  shortcuts: {
    all: "Run everything",
    selection: "Run the selection",
    tables: "Open a table",
    editor: "Go to the editor",
    results: "Go to the results",
    chat: "Ask the assistant",
  },
  running: "Running…",
  nothingRan: "Nothing ran.",
  rows: (rows: number) => count(rows, "row"),
  capped: (rows: number) => `First ${count(rows, "row")}; there are more`,
  loadAll: "Load all",
  affected: (rows: number) => `${count(rows, "row")} affected`,
  done: "Done",
  failed: "Failed",
  duration: (ms: number) =>
    ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`,
  copyAll: "Copy all rows",
};

export const grid = {
  label: "Rows",
  null: "NULL",
  noRows: "No rows",
  value: (column: string, characters: number) => `${column} · ${count(characters, "character")}`,
  rowNumber: number,
};

export const sql = {
  effects: {
    read: "READ",
    write: "WRITE",
    ddl: "DDL",
    unknown: "UNKNOWN",
    refused: "REFUSED",
  } satisfies Record<Effect, string>,
  unjudged: "Not checked",
  run: "Run",
  insert: "Insert into editor",
};
