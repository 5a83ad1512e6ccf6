import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type KeyboardEvent,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import { asFailure, call } from "../../api/backend";
import type { CatalogObject } from "../../api/bindings";
import { t } from "../../messages";
import { FilterInput } from "../../parts/fields";
import { Icon } from "../../parts/Icon";
import { clamp, isComposing } from "../../parts/keys";
import { keysOf, useShortcut } from "../../parts/shortcuts";
import { openRows } from "../console/consoles";
import { openDialog } from "../frame/dialogs";
import { useWorkspace } from "../frame/workspace";
import { hasRows } from "./catalog";
import { objectKey, type TreeRow, type TreeState, treeRows } from "./treeRows";

const ROW_HEIGHT = 24;

export function SchemaTree({ objects }: { objects: CatalogObject[] }) {
  const { place, defaultSchema } = useWorkspace();
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const filterBox = useRef<HTMLInputElement>(null);
  const [filter, setFilter] = useState("");
  const [toggled, setToggled] = useState<TreeState["toggled"]>(new Map());
  const [described, setDescribed] = useState<TreeState["described"]>(new Map());
  const [activeKey, setActiveKey] = useState<string>();

  const rows = useMemo(
    () => treeRows({ objects, defaultSchema, filter, toggled, described }),
    [objects, defaultSchema, filter, toggled, described],
  );
  const active = rows.findIndex(({ key }) => key === activeKey);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });

  async function describe(object: CatalogObject) {
    const answer = await call("describe", { place, object }).catch(asFailure);
    setDescribed((old) => new Map(old).set(objectKey(object), answer));
  }

  const describeOpen = useEffectEvent((fresh: CatalogObject[]) => {
    for (const object of fresh) if (toggled.get(objectKey(object))) describe(object);
  });
  useEffect(() => describeOpen(objects), [objects]);

  function toggle({ key, open, object }: TreeRow) {
    if (open === undefined) return;
    setToggled(new Map(toggled).set(key, !open));
    if (!open && object) describe(object);
  }

  function activate(row: TreeRow) {
    const { object } = row;
    if (!object) toggle(row);
    else if (hasRows(object)) openRows(place, object);
    else openDialog({ kind: "routine", object });
  }

  function goTo(index: number) {
    const within = clamp(index, 0, rows.length - 1);
    setActiveKey(rows[within]?.key);
    list.scrollToIndex(within);
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[active];
    const parent = () =>
      rows.findLastIndex(({ depth }, index) => index < active && depth < (row?.depth ?? 0));
    const actions: Record<string, () => void> = {
      ArrowDown: () => goTo(active + 1),
      ArrowUp: () => goTo(active - 1),
      Home: () => goTo(0),
      End: () => goTo(rows.length),
      ArrowRight: () => (row?.open === false ? toggle(row) : goTo(active + 1)),
      ArrowLeft: () => (row?.open ? toggle(row) : parent() >= 0 && goTo(parent())),
      Enter: () => row && activate(row),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  useShortcut("tables", () => {
    filterBox.current?.focus();
    filterBox.current?.select();
  });

  function onFilterKey(event: KeyboardEvent) {
    if (isComposing(event) || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    const wanted = filter.trim().toLowerCase();
    const exact = rows.findIndex(({ object }) => object?.name.toLowerCase() === wanted);
    const best = exact >= 0 ? exact : rows.findIndex(({ object }) => object);
    const row = rows[best];
    if (event.key === "ArrowDown") scroller.current?.focus();
    else if (row) activate(row);
    goTo(best);
  }

  return (
    <>
      <FilterInput
        ref={filterBox}
        label={t.schema.filter}
        title={keysOf("tables")}
        value={filter}
        onChange={setFilter}
        onKeyDown={onFilterKey}
      />
      <div
        ref={scroller}
        className="tree"
        role="tree"
        tabIndex={0}
        aria-label={t.schema.title}
        aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
        onKeyDown={onKeyDown}
        onFocus={() => active < 0 && setActiveKey(rows[0]?.key)}
      >
        {rows.length === 0 && (
          <p className="hint pad">{filter ? t.common.noMatch : t.schema.empty}</p>
        )}
        <div className="tree-sheet" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index] as TreeRow;
            return (
              // biome-ignore lint/a11y/useFocusableInteractive: the tree keeps the focus.
              // biome-ignore lint/a11y/useKeyWithClickEvents: the tree takes the keys.
              <div
                key={row.key}
                id={`${id}-${index}`}
                className={row.open === undefined && !row.object ? "tree-row leaf" : "tree-row"}
                role="treeitem"
                aria-level={row.depth + 1}
                aria-expanded={row.open}
                aria-selected={index === active}
                title={row.hint}
                style={{ top: start, paddingLeft: row.depth * 12 }}
                onClick={({ target }) => {
                  setActiveKey(row.key);
                  if ((target as Element).closest(".twisty")) toggle(row);
                  else activate(row);
                }}
              >
                <span className="twisty">{row.open !== undefined && <Icon name="chevron" />}</span>
                {row.icon && <Icon name={row.icon} />}
                <span className="tree-label clip">{row.label}</span>
                <span className="tree-detail clip">{row.detail}</span>
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
