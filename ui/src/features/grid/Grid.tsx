// biome-ignore-all lint/a11y/useSemanticElements: table elements cannot be placed virtually.
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus and names its active cell.
import "./grid.css";

import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type MouseEvent, useId, useRef, useState } from "react";
import type { ResultSet, Value } from "../../api/bindings";
import { t } from "../../messages";
import { drag } from "../../parts/drag";
import { clamp } from "../../parts/keys";
import { report } from "../../state/problem";
import { copyArea } from "./clipboard";
import { areaOf, type Cell, contains, moved, type Selection } from "./selection";
import { ValueViewer } from "./ValueViewer";
import { fittedWidths, NARROWEST } from "./widths";

const ROW_HEIGHT = 25;
const SHOWN_CHARACTERS = 400;
const FIRST: Cell = { row: 0, column: 0 };

function CellText({ value }: { value: Value }) {
  if (value === null) return <span className="null">{t.grid.null}</span>;
  return String(value)
    .slice(0, SHOWN_CHARACTERS)
    .replace(/\r\n|[\r\n]/g, "↵");
}

/** Draws only the rows and columns in view. Give it a new `key` when the columns change. */
export function Grid({ result }: { result: ResultSet }) {
  const { columns, rows } = result;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [widths] = useState(() => fittedWidths(result));
  const [selection, select] = useState<Selection>();
  const [viewing, setViewing] = useState(false);
  const gutter = 20 + 7 * t.grid.rowNumber(rows.length).length;

  const down = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 8,
  });
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => widths[index] ?? NARROWEST,
    paddingStart: gutter,
    scrollPaddingStart: gutter,
    overscan: 3,
  });

  const last: Cell = { row: rows.length - 1, column: columns.length - 1 };
  const area = selection && areaOf(selection);
  const focus = selection?.focus;

  function goTo(cell: Cell, extend: boolean) {
    select({ anchor: extend && selection ? selection.anchor : cell, focus: cell });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (rows.length === 0) return;
    const command = event.ctrlKey || event.metaKey;
    const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 1;
    const target = moved(focus ?? FIRST, event.key, command, page);
    if (target) {
      const row = clamp(target.row, 0, last.row);
      const column = clamp(target.column, 0, last.column);
      goTo({ row, column }, event.shiftKey);
      down.scrollToIndex(row);
      across.scrollToIndex(column);
    } else if (command && event.key === "a") select({ anchor: last, focus: FIRST });
    else if (command && event.key === "c" && area) copyArea(result, area).catch(report);
    else if (event.key === "Enter") setViewing(!viewing);
    else if (event.key === "Escape" && viewing) setViewing(false);
    else return;
    event.preventDefault();
  }

  const pointAt = (cell: Cell) => ({
    onMouseDown: (event: MouseEvent) => goTo(cell, event.shiftKey),
    onMouseEnter: (event: MouseEvent) =>
      event.buttons === 1 && document.activeElement === scroller.current && goTo(cell, true),
    onDoubleClick: () => setViewing(true),
  });

  const shownColumns = across.getVirtualItems();
  const cellClass = (column: number) =>
    columns[column]?.kind === "number" ? "grid-cell numeric" : "grid-cell";

  return (
    <div className="grid-frame">
      <div
        ref={scroller}
        className="grid"
        role="grid"
        tabIndex={0}
        aria-label={t.grid.label}
        aria-rowcount={rows.length + 1}
        aria-colcount={columns.length}
        aria-multiselectable
        aria-readonly
        aria-activedescendant={focus && `${id}-${focus.row}-${focus.column}`}
        onKeyDown={onKeyDown}
        onFocus={() => rows.length > 0 && select((old) => old ?? { anchor: FIRST, focus: FIRST })}
      >
        <div
          className="grid-sheet"
          style={{ height: down.getTotalSize(), width: across.getTotalSize() }}
        >
          <div className="grid-row grid-head" role="row" aria-rowindex={1}>
            <div className="grid-number" style={{ width: gutter }} aria-hidden />
            {shownColumns.map(({ index, start, size }) => (
              <div
                key={index}
                className={cellClass(index)}
                role="columnheader"
                aria-colindex={index + 1}
                title={`${columns[index]?.name}\n${columns[index]?.type_name}`.trim()}
                style={{ left: start, width: size }}
              >
                {columns[index]?.name}
                <span
                  className="grid-grip"
                  onPointerDown={(event) =>
                    drag(event, (x) => across.resizeItem(index, Math.max(NARROWEST, size + x)))
                  }
                />
              </div>
            ))}
          </div>
          {down.getVirtualItems().map(({ index: row, start: top }) => (
            <div key={row} className="grid-row" role="row" aria-rowindex={row + 2} style={{ top }}>
              <div className="grid-number" style={{ width: gutter }} aria-hidden>
                {t.grid.rowNumber(row + 1)}
              </div>
              {shownColumns.map(({ index: column, start, size }) => (
                <div
                  key={column}
                  id={`${id}-${row}-${column}`}
                  className={cellClass(column)}
                  role="gridcell"
                  aria-colindex={column + 1}
                  aria-selected={area !== undefined && contains(area, row, column)}
                  data-active={(focus?.row === row && focus.column === column) || undefined}
                  style={{ left: start, width: size }}
                  {...pointAt({ row, column })}
                >
                  <CellText value={rows[row]?.[column] ?? null} />
                </div>
              ))}
            </div>
          ))}
        </div>
        {rows.length === 0 && <p className="grid-empty">{t.grid.noRows}</p>}
      </div>
      {viewing && focus && (
        <ValueViewer
          column={columns[focus.column]?.name ?? ""}
          value={rows[focus.row]?.[focus.column] ?? null}
          onClose={() => setViewing(false)}
        />
      )}
    </div>
  );
}
