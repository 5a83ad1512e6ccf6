import { chat, proposal } from "./en/assistant";
import { connection, form } from "./en/connections";
import { exchange } from "./en/exchange";
import { audit, common, frame, settings, status } from "./en/frame";
import { trust } from "./en/trust";
import { editor, grid, results, schema, sql } from "./en/workbench";

const english = {
  audit,
  chat,
  common,
  connection,
  editor,
  exchange,
  form,
  frame,
  grid,
  proposal,
  results,
  schema,
  settings,
  sql,
  status,
  trust,
};

/** A translation is an object of this type, so a missing message does not compile. */
export type Messages = typeof english;

/** Every string that the window itself shows. */
export const t: Messages = english;
