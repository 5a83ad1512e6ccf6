import { useState } from "react";
import { call } from "../../api/backend";
import { useCall } from "../../api/useCall";
import { t } from "../../messages";
import { Button, IconButton } from "../../parts/Button";
import { Busy, Empty, FailureNotice } from "../../parts/Notice";
import { report } from "../../state/problem";
import { useRemembered } from "../../state/remembered";

type Props = { connection: string; onOpen: (conversation: string) => void };

export function ConversationList({ connection, onOpen }: Props) {
  const [current, setCurrent] = useRemembered(`conversation:${connection}`);
  const { value, failure, reload } = useCall("conversations", { connection });
  const [deleting, setDeleting] = useState<string>();

  async function remove(conversation: string) {
    await call("delete_conversation", { conversation });
    if (conversation === current) setCurrent("");
    reload();
  }

  if (failure) return <FailureNotice failure={failure} />;
  if (!value) return <Busy>{t.common.loading}</Busy>;
  if (value.length === 0) return <Empty icon="history" title={t.chat.noHistory} />;
  return (
    <ul className="choices conversations" aria-label={t.chat.history}>
      {value.map(({ id, title, updated_ms }) => (
        <li key={id}>
          <button type="button" aria-current={id === current} onClick={() => onOpen(id)}>
            <span className="clip">{title || t.chat.untitled}</span>
            <span className="hint">{t.common.dateTime(updated_ms)}</span>
          </button>
          {deleting === id ? (
            <Button
              autoFocus
              look="danger"
              onBlur={() => setDeleting(undefined)}
              onClick={({ detail: clicks }) => clicks < 2 && remove(id).catch(report)}
            >
              {t.chat.reallyDelete}
            </Button>
          ) : (
            <IconButton
              icon="trash"
              label={t.chat.delete(title || t.chat.untitled)}
              onClick={() => setDeleting(id)}
            />
          )}
        </li>
      ))}
    </ul>
  );
}
