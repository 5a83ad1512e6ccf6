import type { Grant } from "../../api/bindings";
import { t } from "../../messages";
import { BrowseButton, Input, Select } from "../../parts/fields";

export const NEW_GRANT: Grant = { folder: "", access: "ro", sharing: "none" };

type Props = { grant: Grant; onChange: (grant: Grant) => void };

export function GrantFolder({ grant, onChange }: Props) {
  const pick = (folder: string) => onChange({ ...grant, folder });
  return (
    <div className="row">
      <Input
        required
        aria-label={t.form.folder}
        placeholder={t.form.folder}
        value={grant.folder}
        onChange={pick}
      />
      <BrowseButton folder onPick={pick} />
    </div>
  );
}

/** What a folder's agents may do and see. `children` end the line. */
export function GrantTerms({ grant, onChange, children }: React.PropsWithChildren<Props>) {
  return (
    <div className="row">
      <Select
        aria-label={t.form.access}
        value={grant.access}
        options={t.form.accesses}
        onChange={(access) => onChange({ ...grant, access })}
      />
      <Select
        aria-label={t.status.sharing}
        value={grant.sharing}
        options={t.form.shares}
        onChange={(sharing) => onChange({ ...grant, sharing })}
      />
      {children}
    </div>
  );
}
