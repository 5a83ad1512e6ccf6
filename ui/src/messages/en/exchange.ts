import { count, number } from "./words";

export const exchange = {
  passphrase: "Passphrase",
  exportTitle: "Export connections",
  exportHint:
    "Every connection goes into one encrypted file, with its passwords and rules. Without the passphrase nobody can open it.",
  passphraseHint: (least: number) => `At least ${least} characters.`,
  again: "Passphrase again",
  mismatch: "The two passphrases differ.",
  export: "Export…",
  fileName: "connections.sluice",
  exported: (connections: number, path: string) =>
    `Exported ${count(connections, "connection")} to ${path}.`,
  importTitle: "Import connections",
  file: "File",
  fileHint:
    "A Sluice export, .pgpass, pg_service.conf, .my.cnf, .env or DBeaver's data-sources.json.",
  unlock: "Unlock",
  found: (connections: number, source: string) =>
    `${count(connections, "connection")} in ${source}.`,
  whichProduction: "Which are production?",
  include: (name: string) => `Import ${name}`,
  isProduction: (name: string) => `${name} is production`,
  exists: "Skipped: this name is taken.",
  import: (connections: number) => (connections > 0 ? `Import ${number(connections)}` : "Import"),
  summary: (imported: number, skipped: number, failed: number) =>
    `${number(imported)} imported, ${number(skipped)} skipped, ${number(failed)} failed.`,
  imported: "Imported",
  skipped: "Skipped",
  skippedWhy: "the name is taken",
  failed: "Failed",
};
