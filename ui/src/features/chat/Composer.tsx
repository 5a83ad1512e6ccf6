import { type KeyboardEvent, type RefObject, useState } from "react";
import { flushSync } from "react-dom";
import { t } from "../../messages";
import { Button, IconButton } from "../../parts/Button";
import { isComposing } from "../../parts/keys";
import { useSuggestions } from "../../parts/Suggestions";
import { useRemembered } from "../../state/remembered";
import { useWorkspace } from "../frame/workspace";
import { mentionAt, mentionable } from "./mentions";

type Props = {
  box: RefObject<HTMLTextAreaElement | null>;
  running: boolean;
  canSend: boolean;
  onSend: () => void;
  onStop: () => void;
};

export function Composer({ box, running, canSend, onSend, onStop }: Props) {
  const { connection, tables, defaultSchema } = useWorkspace();
  const [text, setText] = useRemembered(`draft:${connection.id}`);
  /** Unset while nothing should be suggested. */
  const [caret, setCaret] = useState<number>();
  const typed = caret === undefined ? undefined : mentionAt(text, caret);

  function complete(name: string) {
    const before = `${text.slice(0, (caret ?? 0) - (typed?.length ?? 0))}${name} `;
    flushSync(() => {
      setText(before + text.slice(caret));
      setCaret(undefined);
    });
    box.current?.setSelectionRange(before.length, before.length);
  }

  const suggestions = useSuggestions({
    label: t.chat.tables,
    items: typed === undefined ? [] : mentionable(tables, typed, defaultSchema),
    eager: true,
    onPick: complete,
    onDismiss: () => setCaret(undefined),
  });

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event) || suggestions.takeKey(event)) return;
    if (event.key === "Escape" && running && !event.repeat) onStop();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    if (!running) onSend();
  }

  return (
    <div className="composer">
      {suggestions.list}
      {/* The unseen copy of the text gives the box its height. */}
      <div className="composer-text" data-text={text}>
        <textarea
          ref={box}
          rows={2}
          aria-label={t.chat.question}
          placeholder={t.chat.placeholder}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setCaret(target.selectionStart);
          }}
          onSelect={({ currentTarget }) =>
            currentTarget.selectionStart !== caret && setCaret(undefined)
          }
          onBlur={() => setCaret(undefined)}
          onKeyDown={onKeyDown}
          {...suggestions.aria}
        />
      </div>
      <div className="row">
        <span className="hint clip grow">{t.chat.hint}</span>
        {running ? (
          <Button icon="stop" onClick={onStop}>
            {t.chat.stop}
          </Button>
        ) : (
          <IconButton
            look="primary"
            icon="arrowUp"
            label={t.chat.send}
            disabled={!canSend || !text.trim()}
            onClick={onSend}
          />
        )}
      </div>
    </div>
  );
}
