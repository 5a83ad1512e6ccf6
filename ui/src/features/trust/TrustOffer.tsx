import type { Place } from "../../api/bindings";
import { useCall } from "../../api/useCall";
import { t } from "../../messages";
import { Button } from "../../parts/Button";
import { useStore } from "../../state/store";
import { openDialog } from "../frame/dialogs";
import { catalogVersion } from "../schema/catalog";

/** Leads to the definitions that hold a statement. Shows nothing when trust would not help. */
export function TrustOffer({ place, sql }: { place: Place; sql: string }) {
  const version = useStore(catalogVersion(place.connection));
  const doubts = useCall("doubts", { place, sql }, { version }).value ?? [];
  if (doubts.length === 0) return null;
  return (
    <Button icon="shield" onClick={() => openDialog({ kind: "trust", place, doubts })}>
      {t.trust.offer}
    </Button>
  );
}
