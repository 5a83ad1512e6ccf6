import "./schema.css";

import { useMemo } from "react";
import { useCall } from "../../api/useCall";
import { t } from "../../messages";
import { Button, IconButton } from "../../parts/Button";
import { Select } from "../../parts/fields";
import { Busy, FailureNotice } from "../../parts/Notice";
import { remember } from "../../state/remembered";
import { openDialog } from "../frame/dialogs";
import { useWorkspace } from "../frame/workspace";
import { refreshCatalog } from "./catalog";
import { SchemaTree } from "./SchemaTree";

const named = (names: string[]) => names.map((name): [string, string] => [name, name]);

function ScopePicker() {
  const { connection, place, server, listedSchema, version } = useWorkspace();
  const { engine } = connection.target;
  const { database } = place.scope;
  // Asked on the default database, so that one which no longer opens can be left.
  const home = { ...place, scope: { database: null, schema: null } };
  const databases = useCall("databases", { place: home }, { version }).value ?? [];
  // MySQL's schemas are its databases.
  const hasSchemas = engine !== "mysql";
  const schemas = useCall("schemas", hasSchemas ? { place } : null, { version }).value ?? [];
  const current = database ?? server.value?.database ?? "";
  if (databases.length === 0 && !database) return null;

  return (
    <div className="scope row">
      <Select
        aria-label={t.schema.database}
        title={t.schema.database}
        value={current}
        options={
          new Map([[current, t.schema.noDatabase], ...named(databases.concat(current || []))])
        }
        onChange={(name) => {
          remember(`schema:${connection.id}`, "");
          remember(`database:${connection.id}`, name);
        }}
      />
      {hasSchemas && (
        <Select
          aria-label={t.schema.schema}
          title={t.schema.schema}
          value={listedSchema}
          options={
            new Map([["", t.schema.allSchemas], ...named(schemas.concat(listedSchema || []))])
          }
          onChange={(name) => remember(`schema:${connection.id}`, name)}
        />
      )}
    </div>
  );
}

export function SchemaPanel() {
  const { connection, place, server, objects, listedSchema, defaultSchema } = useWorkspace();
  const only = connection.target.engine === "mysql" ? defaultSchema : listedSchema;
  const shown = useMemo(
    () => objects.value?.filter(({ schema }) => !only || schema === only),
    [objects.value, only],
  );
  const loading = server.loading || objects.loading;
  const failure = loading ? undefined : (server.failure ?? objects.failure);
  const refresh = () => refreshCatalog(connection.id);

  return (
    <section className="schema" aria-label={t.schema.title} aria-busy={loading}>
      <div className="heading">
        <h2 className="grow">{t.schema.title}</h2>
        <IconButton
          icon="eyeOff"
          label={t.masking.title}
          onClick={() => openDialog({ kind: "sensitive" })}
        />
        <IconButton icon="refresh" label={t.common.refresh} onClick={refresh} />
      </div>
      {connection.target.engine !== "sqlite" && <ScopePicker />}
      <FailureNotice
        failure={failure}
        actions={
          <>
            <Button onClick={refresh}>{t.common.retry}</Button>
            <Button onClick={() => openDialog({ kind: "connection", connection })}>
              {t.connection.edit}
            </Button>
          </>
        }
      />
      {!shown && loading && <Busy>{t.connection.connecting}</Busy>}
      {shown && !failure && <SchemaTree key={place.scope.database} objects={shown} />}
    </section>
  );
}
