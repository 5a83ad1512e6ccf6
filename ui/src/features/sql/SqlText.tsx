import "./sql.css";

import { highlightCode } from "@lezer/highlight";
import { memo, type ReactNode } from "react";
import type { Engine } from "../../api/bindings";
import { DIALECTS, highlighter } from "./dialects";
import { Revealed } from "./Revealed";

const LONGEST_HIGHLIGHTED = 20_000;

function highlight(sql: string, engine: Engine): ReactNode[] {
  const parts: ReactNode[] = [];
  const text = sql.replaceAll("\r\n", "\n");
  highlightCode(
    text,
    DIALECTS[engine].language.parser.parse(text),
    highlighter,
    (token, className) =>
      parts.push(
        <span key={parts.length} className={className}>
          <Revealed text={token} />
        </span>,
      ),
    () => parts.push("\n"),
  );
  return parts;
}

/** With no engine it is not coloured. */
export const SqlText = memo(({ sql, engine }: { sql: string; engine?: Engine }) => (
  <pre className="sql-text">
    {engine && sql.length <= LONGEST_HIGHLIGHTED ? highlight(sql, engine) : <Revealed text={sql} />}
  </pre>
));
