import type { Connection } from "../../api/bindings";
import { Store } from "../../state/store";

export type Dialog =
  { kind: "connection"; connection?: Connection } | { kind: "settings" } | { kind: "audit" };

export const dialog = new Store<Dialog | null>(null);

export const openDialog = (which: Dialog) => dialog.set(which);
export const closeDialog = () => dialog.set(null);
