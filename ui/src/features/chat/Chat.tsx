import "./chat.css";

import { useMemo, useRef, useState } from "react";
import { asFailure, call } from "../../api/backend";
import type { Failure } from "../../api/bindings";
import { t } from "../../messages";
import { Button, IconButton } from "../../parts/Button";
import { Empty, FailureNotice, Notice } from "../../parts/Notice";
import { useShortcut } from "../../parts/shortcuts";
import { useOverview } from "../../state/overview";
import { report } from "../../state/problem";
import { recall, remember, useRemembered } from "../../state/remembered";
import { sameScope, scopeName, useWorkspace } from "../frame/workspace";
import { ProviderAdvice } from "../status/ProviderAdvice";
import { useProvider } from "../status/provider";
import { Composer } from "./Composer";
import { ConversationList } from "./ConversationList";
import { ChatContext } from "./context";
import { Transcript } from "./Transcript";
import { runTurn, useTranscript } from "./turns";

export function Chat() {
  const { connection, place: editorPlace } = useWorkspace();
  const { frozen } = useOverview();
  const provider = useProvider();
  const [id, setId] = useRemembered(`conversation:${connection.id}`);
  const { conversation, entries, running, failure: unreadable } = useTranscript(id);
  const [listing, setListing] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  const box = useRef<HTMLTextAreaElement>(null);
  const draft = `draft:${connection.id}` as const;
  const absent = provider.value?.state === "missing";

  useShortcut("chat", () => box.current?.focus());

  function show(conversation: string) {
    setId(conversation);
    setListing(false);
    setFailure(undefined);
    box.current?.focus();
  }

  async function send() {
    const question = recall(draft);
    if (!question.trim()) return;
    if (absent) return provider.reload();
    remember(draft, "");
    try {
      const conversation =
        (!unreadable && id) || (await call("start_conversation", { place: editorPlace })).id;
      show(conversation);
      await runTurn(conversation, () => call("ask", { conversation, question }));
    } catch (cause) {
      remember(draft, [question, recall(draft)].filter(Boolean).join("\n"));
      setFailure(asFailure(cause));
      provider.reload();
    }
  }

  const place = conversation?.place ?? editorPlace;
  const { engine } = connection.target;
  const setting = useMemo(() => {
    function shareOnce(entry: number) {
      runTurn(id, () => call("share_once", { conversation: id, entry })).catch(report);
    }
    return { place, engine, running, shareOnce };
  }, [id, place, engine, running]);

  const blank = entries.length === 0 && !running && (!id || conversation);
  const outdated = failure?.code === "gate.frozen" && !frozen;

  return (
    <section className="chat" aria-label={t.chat.title}>
      <div className="bar">
        <h2 className="clip grow">
          {listing ? t.chat.history : conversation?.title || t.chat.title}
        </h2>
        <IconButton
          icon="history"
          label={t.chat.history}
          aria-pressed={listing}
          onClick={() => setListing(!listing)}
        />
        <IconButton icon="plus" label={t.chat.untitled} onClick={() => show("")} />
      </div>
      <div className="chat-body">
        {listing && <ConversationList connection={connection.id} onOpen={show} />}
        {!listing && blank && (
          <Starters
            onPick={(question) => {
              remember(draft, question);
              box.current?.focus();
            }}
          />
        )}
        {!listing && !blank && (
          <ChatContext value={setting}>
            <Transcript key={id} entries={entries} />
          </ChatContext>
        )}
      </div>
      <div className="chat-notices">
        {!sameScope(place.scope, editorPlace.scope) && (
          <Notice tone="calm">
            {t.chat.boundTo(scopeName(place.scope) || t.chat.defaultScope)}
          </Notice>
        )}
        <ProviderAdvice />
        <FailureNotice failure={outdated ? undefined : (failure ?? unreadable)} />
      </div>
      <Composer
        box={box}
        running={running}
        canSend={!absent}
        onSend={send}
        onStop={() => call("stop", { conversation: id }).catch(report)}
      />
    </section>
  );
}

function Starters({ onPick }: { onPick: (question: string) => void }) {
  const { name, policy, sharing } = useWorkspace().connection;
  const state = useProvider().value?.state ?? "ready";
  return (
    <Empty icon="chat" title={t.chat.empty(name)}>
      <p>{t.status.policyHints[policy]}</p>
      <p>{t.status.sharingHints[sharing]}</p>
      {state === "ready" && (
        <div className="starters">
          {t.chat.starters.map((question) => (
            <Button key={question} onClick={() => onPick(question)}>
              {question}
            </Button>
          ))}
        </div>
      )}
    </Empty>
  );
}
