import type { CatalogObject, Description, Failure } from "../../api/bindings";
import { t } from "../../messages";
import type { IconName } from "../../parts/Icon";
import { hasRows } from "./catalog";

export type TreeRow = {
  key: string;
  depth: number;
  icon?: IconName;
  label: string;
  detail?: string;
  hint?: string;
  /** Absent when the row has nothing under it. */
  open?: boolean;
  object?: CatalogObject;
};

export type TreeState = {
  objects: CatalogObject[];
  defaultSchema?: string;
  filter: string;
  /** Rows that the person opened or closed. */
  toggled: ReadonlyMap<string, boolean>;
  described: ReadonlyMap<string, Description | Failure>;
};

const pathKey = (...parts: string[]) => JSON.stringify(parts);
export const objectKey = ({ schema, kind, name }: CatalogObject) => pathKey(schema, kind, name);

function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}

function iconOf(object: CatalogObject): IconName {
  if (!hasRows(object)) return "function";
  return object.kind.endsWith("view") ? "eye" : "table";
}

function columnRows(table: Description): Omit<TreeRow, "key" | "depth">[] {
  const columns = table.columns.map(({ name, type_name, nullable, comment }) => {
    const primary = table.primary_key.includes(name);
    const to = table.foreign_keys.find(({ from }) => from.columns.includes(name))?.to;
    const hints = [
      `${name} ${type_name} ${nullable ? "" : t.schema.notNull}`,
      primary && t.schema.primaryKey,
      to && t.schema.references(`${to.table} (${to.columns.join(", ")})`),
      comment,
    ];
    const icon: IconName = primary ? "key" : to ? "link" : "column";
    const detail = to ? `→ ${to.table}` : type_name.toLowerCase();
    return { icon, label: name, detail, hint: hints.filter(Boolean).join("\n") };
  });
  const indexes = table.indexes.map(({ name, columns, unique }) => ({
    icon: "index" as const,
    label: columns.join(", "),
    detail: unique ? t.schema.unique : t.schema.index,
    hint: name,
  }));
  return [...columns, ...indexes];
}

function detailRows(described: Description | Failure | undefined) {
  if (!described) return [{ label: t.common.loading }];
  if ("columns" in described) return columnRows(described);
  return [{ icon: "alert" as const, label: described.message, hint: described.message }];
}

/** The visible rows of the tree, top to bottom. */
export function treeRows({ objects, defaultSchema, filter, toggled, described }: TreeState) {
  const rows: TreeRow[] = [];
  const wanted = filter.trim().toLowerCase();
  const matches = ({ schema, name }: CatalogObject) =>
    (wanted.includes(".") ? `${schema}.${name}` : name).toLowerCase().includes(wanted);
  const tableKeys = new Set(objects.map(({ schema, name }) => pathKey(schema, name)));
  const parentKey = ({ schema, partition_of }: CatalogObject) =>
    pathKey(schema, partition_of ?? "");
  const isPart = (object: CatalogObject) => tableKeys.has(parentKey(object));
  const partitions = groupBy(objects.filter(isPart), parentKey);
  const partsOf = ({ schema, name }: CatalogObject) => partitions.get(pathKey(schema, name)) ?? [];
  const isFound = (object: CatalogObject): boolean =>
    matches(object) || partsOf(object).some(isFound);

  function addObject(object: CatalogObject, depth: number) {
    const key = objectKey(object);
    const parts = partsOf(object);
    const byPartOnly = !matches(object) && parts.some(isFound);
    const open = hasRows(object) ? (toggled.get(key) ?? byPartOnly) : undefined;
    const estimate = object.estimated_rows === null ? "" : t.schema.estimate(object.estimated_rows);
    rows.push({
      key,
      depth,
      open,
      object,
      icon: iconOf(object),
      label: object.name,
      detail: parts.length > 0 ? t.schema.partitions(parts.length) : estimate,
      hint: [object.name, t.schema.kinds[object.kind], object.comment].filter(Boolean).join("\n"),
    });
    if (!open) return;
    if (toggled.get(key)) {
      for (const [index, row] of detailRows(described.get(key)).entries()) {
        rows.push({ ...row, key: key + index, depth: depth + 1 });
      }
    }
    for (const part of byPartOnly ? parts.filter(isFound) : parts) addObject(part, depth + 1);
  }

  const whole = objects.filter((object) => !isPart(object));
  const ordered = [...whole.filter(hasRows), ...whole.filter((object) => !hasRows(object))];
  const schemas = [...groupBy(ordered, ({ schema }) => schema)].sort(
    ([one], [other]) => Number(other === defaultSchema) - Number(one === defaultSchema),
  );
  for (const [index, [schema, members]] of schemas.entries()) {
    const found = members.filter(isFound);
    if (found.length === 0) continue;
    if (schemas.length > 1) {
      const key = pathKey(schema, wanted);
      const open = toggled.get(key) ?? (wanted !== "" || index === 0);
      rows.push({ key, depth: 0, open, icon: "folder", label: schema, detail: `${found.length}` });
      if (!open) continue;
    }
    for (const object of found) addObject(object, schemas.length > 1 ? 1 : 0);
  }
  return rows;
}
