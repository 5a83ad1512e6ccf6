import "./results.css";

import { useState } from "react";
import type { Ran, ResultSet } from "../../api/bindings";
import { t } from "../../messages";
import { Icon } from "../../parts/Icon";
import { Empty, FailureNotice, Notice } from "../../parts/Notice";
import { SqlText } from "../sql/SqlText";
import { ResultTable } from "./ResultTable";
import type { Run } from "./runs";

type Page = { position: number; statement: Ran; result?: ResultSet };

/** A page for each set of rows, and one for a statement that gave none. */
function pagesOf(statements: Ran[]): Page[] {
  return statements.flatMap((statement, index): Page[] => {
    const page = { position: index + 1, statement };
    const withRows = statement.results.filter(({ columns }) => columns.length > 0);
    return withRows.length > 0 ? withRows.map((result) => ({ ...page, result })) : [page];
  });
}

/** The failure, or else the last rows, is what the person wants to see first. */
function firstShown(pages: Page[]): number {
  const failed = pages.findIndex(({ statement }) => statement.error);
  if (failed >= 0) return failed;
  const withRows = pages.findLastIndex(({ result }) => result);
  return withRows >= 0 ? withRows : pages.length - 1;
}

export function summarize({ results, error }: Ran): string {
  if (error) return t.results.failed;
  const counts = results.flatMap(({ affected }) => affected ?? []);
  if (counts.length > 0) return t.results.affected(counts.reduce((sum, count) => sum + count));
  const rows = results.find(({ columns }) => columns.length > 0)?.rows;
  return rows ? t.results.rows(rows.length) : t.results.done;
}

export function Results({ run }: { run: Run }) {
  const [pages] = useState(() => pagesOf(run.statements));
  const [shown, show] = useState(() => firstShown(pages));
  const page = pages[shown];

  return (
    <div className="results">
      {pages.length > 1 && (
        <div className="result-tabs" role="tablist" aria-label={t.results.label}>
          {pages.map(({ position, statement, result }, index) => (
            <button
              // biome-ignore lint/suspicious/noArrayIndexKey: a page is known by its position.
              key={index}
              type="button"
              role="tab"
              className={statement.error ? "failed" : undefined}
              aria-selected={index === shown}
              title={statement.sql.slice(0, 300)}
              onClick={() => show(index)}
            >
              <b>{position}</b>
              {result ? t.results.rows(result.rows.length) : summarize(statement)}
            </button>
          ))}
        </div>
      )}
      <FailureNotice failure={run.failure} />
      {page && <ResultPage key={shown} page={page} run={run} />}
      {!page && !run.failure && <Empty title={t.results.nothingRan} />}
    </div>
  );
}

function ResultPage({ page: { statement, result }, run }: { page: Page; run: Run }) {
  const duration = t.results.duration(statement.duration_ms);
  return (
    <>
      <FailureNotice failure={statement.error} />
      {statement.notices.length > 0 && <Notice tone="calm">{statement.notices.join("\n")}</Notice>}
      {result ? (
        <ResultTable place={run.place} tab={run.tab} statement={statement} result={result}>
          <span className="hint clip">{[duration, run.title].filter(Boolean).join(" · ")}</span>
        </ResultTable>
      ) : (
        <div className="result-plain">
          {!statement.error && (
            <p className="row">
              <Icon name="check" />
              {summarize(statement)}
              <span className="hint">{duration}</span>
            </p>
          )}
          <SqlText sql={statement.sql} />
        </div>
      )}
    </>
  );
}
