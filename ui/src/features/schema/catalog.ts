import type { CatalogObject } from "../../api/bindings";
import { storesByKey } from "../../state/store";

/** For each connection, a number that rises when its schema may have changed. */
export const catalogVersion = storesByKey(() => 0);

export function refreshCatalog(connection: string) {
  catalogVersion(connection).update((version) => version + 1);
}

export function hasRows({ kind }: CatalogObject): boolean {
  return kind !== "function" && kind !== "procedure";
}
