import "./audit.css";

import { useMemo, useState } from "react";
import { call } from "../../api/backend";
import type { LogCheck, LogRecord } from "../../api/bindings";
import { useAction } from "../../api/useAction";
import { t } from "../../messages";
import { Button, CopyButton } from "../../parts/Button";
import { FilterInput } from "../../parts/fields";
import { Modal } from "../../parts/Modal";
import { Busy, Empty, FailureNotice, Notice } from "../../parts/Notice";
import { useOverview } from "../../state/overview";
import { closeDialog } from "../frame/dialogs";
import { RecordList } from "./RecordList";
import { RecordView } from "./RecordView";
import { matching, useLog } from "./records";

const FIRST_PAGE = 1000;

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
  const [opened, open] = useState<LogRecord>();
  const verifying = useAction();
  const log = useLog(count);
  const records = useMemo(() => matching(log.value ?? [], filter), [log.value, filter]);

  function verify() {
    setCheck(undefined);
    verifying.run(async () => setCheck(await call("audit_verify", {})));
  }

  return (
    <Modal
      title={t.audit.title}
      className="audit"
      aside={log.value && <span className="tag good">{t.audit.live}</span>}
      onClose={closeDialog}
    >
      <div className="audit-tools stack">
        <div className="row">
          <FilterInput data-autofocus label={t.audit.filter} value={filter} onChange={setFilter} />
          <Button icon="shield" disabled={verifying.busy} onClick={verify}>
            {t.audit.verify}
          </Button>
        </div>
        {check && <CheckNotice {...check} />}
        <FailureNotice failure={verifying.failure ?? log.failure} />
      </div>
      <div className="audit-records">
        {records.length > 0 && <RecordList records={records} opened={opened} onOpen={open} />}
        {records.length === 0 && log.value && (
          <Empty icon="log" title={filter ? t.common.noMatch : t.audit.empty} />
        )}
        {!log.value && log.loading && <Busy>{t.common.loading}</Busy>}
        {opened && <RecordView key={opened.hash} record={opened} onClose={() => open(undefined)} />}
      </div>
      <footer>
        <span className="hint">{t.audit.folder}</span>
        <code className="clip">{folder}</code>
        <CopyButton label={t.audit.copyFolder} what={folder} />
        <span className="grow" />
        {log.value?.length === count && (
          <>
            <span className="hint fixed">{t.audit.newest(count)}</span>
            <Button onClick={() => setCount(count * 4)}>{t.audit.older}</Button>
          </>
        )}
      </footer>
    </Modal>
  );
}
