import "./audit.css";

import { useMemo, useState } from "react";
import { call } from "../../api/backend";
import type { LogCheck, LogRecord, ResultSet } from "../../api/bindings";
import { useAction } from "../../api/useAction";
import { useCall } from "../../api/useCall";
import { t } from "../../messages";
import { Button, CopyButton, IconButton } from "../../parts/Button";
import { FilterInput } from "../../parts/fields";
import { Modal } from "../../parts/Modal";
import { Busy, Empty, FailureNotice, Notice } from "../../parts/Notice";
import { changes, useOverview } from "../../state/overview";
import { useStore } from "../../state/store";
import { closeDialog } from "../frame/dialogs";
import { Grid } from "../grid/Grid";

const FIRST_PAGE = 1000;

function cellsOf({ time, caller, connection, event, sql, detail }: LogRecord): string[] {
  const details = Object.entries(detail ?? {}).map(
    ([name, value]) => `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  const second = time.slice(0, 19).replace("T", " ");
  return [second, caller, connection ?? "", event, sql ?? "", details.join(" ")];
}

/** Newest first, with only the records that have every word of the filter. */
function tableOf(records: LogRecord[], filter: string): ResultSet {
  const words = filter.toLowerCase().split(/\s+/);
  const rows = records.map(cellsOf).filter((cells) => {
    const text = cells.join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return {
    columns: Object.values(t.audit.columns).map((name) => ({ name, type_name: "", kind: "text" })),
    rows: rows.reverse(),
    truncated: false,
    affected: null,
  };
}

function CheckNotice({ records, head, broken }: LogCheck) {
  return (
    <Notice tone={broken ? "bad" : "good"}>
      <b>{broken ? t.audit.broken(broken.file, broken.line) : t.audit.intact(records)}</b>
      <p>{broken ? broken.message : t.audit.head(head)}</p>
    </Notice>
  );
}

export function AuditDialog() {
  const folder = useOverview().audit_folder;
  const [count, setCount] = useState(FIRST_PAGE);
  const [filter, setFilter] = useState("");
  const [check, setCheck] = useState<LogCheck>();
  const verifying = useAction();
  const log = useCall("audit_tail", { count }, { version: useStore(changes) });
  const table = useMemo(() => tableOf(log.value ?? [], filter), [log.value, filter]);

  function verify() {
    setCheck(undefined);
    verifying.run(async () => setCheck(await call("audit_verify", {})));
  }

  return (
    <Modal title={t.audit.title} className="audit" onClose={closeDialog}>
      <div className="audit-tools stack">
        <div className="row">
          <FilterInput data-autofocus label={t.audit.filter} value={filter} onChange={setFilter} />
          <IconButton icon="refresh" label={t.common.refresh} onClick={log.reload} />
          <Button icon="shield" disabled={verifying.busy} onClick={verify}>
            {t.audit.verify}
          </Button>
        </div>
        {check && <CheckNotice {...check} />}
        <FailureNotice failure={verifying.failure ?? log.failure} />
      </div>
      <div className="audit-records">
        {table.rows.length > 0 && <Grid result={table} />}
        {table.rows.length === 0 && log.value && (
          <Empty icon="log" title={filter ? t.common.noMatch : t.audit.empty} />
        )}
        {!log.value && log.loading && <Busy>{t.common.loading}</Busy>}
      </div>
      <footer>
        <span className="hint">{t.audit.folder}</span>
        <code className="clip">{folder}</code>
        <CopyButton label={t.audit.copyFolder} what={folder} />
        <span className="grow" />
        {log.value?.length === count && (
          <Button onClick={() => setCount(count * 4)}>{t.audit.older}</Button>
        )}
      </footer>
    </Modal>
  );
}
