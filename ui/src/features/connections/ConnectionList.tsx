import "./connections.css";

import { t } from "../../messages";
import { IconButton } from "../../parts/Button";
import { Icon } from "../../parts/Icon";
import { useOverview } from "../../state/overview";
import { remember } from "../../state/remembered";
import { openDialog } from "../frame/dialogs";
import { describeTarget } from "./targets";

export function ConnectionList({ current }: { current: string }) {
  const { connections } = useOverview();
  return (
    <nav className="connections" aria-label={t.connection.title}>
      <div className="heading">
        <h2 className="clip grow">{t.connection.title}</h2>
        <IconButton
          icon="import"
          label={t.exchange.importTitle}
          onClick={() => openDialog({ kind: "import" })}
        />
        <IconButton
          icon="export"
          label={t.exchange.exportTitle}
          onClick={() => openDialog({ kind: "export" })}
        />
        <IconButton
          icon="plus"
          label={t.connection.add}
          shortcut="connection"
          onClick={() => openDialog({ kind: "connection" })}
        />
      </div>
      <ul className="choices">
        {connections.map((connection) => (
          <li key={connection.id} className={connection.production ? "is-production" : undefined}>
            <button
              type="button"
              aria-current={connection.id === current}
              title={describeTarget(connection.target)}
              onClick={() => remember("connection", connection.id)}
            >
              <Icon name="database" />
              <span className="clip">{connection.name}</span>
              {connection.production && (
                <span className="tag production">{t.connection.productionShort}</span>
              )}
            </button>
            <IconButton
              icon="edit"
              label={t.connection.editNamed(connection.name)}
              onClick={() => openDialog({ kind: "connection", connection })}
            />
          </li>
        ))}
      </ul>
    </nav>
  );
}
