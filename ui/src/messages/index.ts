import { chat, proposal } from "./en/assistant";
import { connection, form } from "./en/connections";
import { audit, common, frame, settings, status } from "./en/frame";
import { editor, grid, results, schema, sql } from "./en/workbench";

const english = {
  audit,
  chat,
  common,
  connection,
  editor,
  form,
  frame,
  grid,
  proposal,
  results,
  schema,
  settings,
  sql,
  status,
};

/** A translation is an object of this type, so a missing message does not compile. */
export type Messages = typeof english;

/** Every string that the window itself shows. */
export const t: Messages = english;
