import type { Value } from "../../api/bindings";
import { t } from "../../messages";
import { CopyButton, IconButton } from "../../parts/Button";

/** The whole of one cell. */
export function ValueViewer(props: { column: string; value: Value; onClose: () => void }) {
  const text = props.value === null ? null : String(props.value);
  return (
    <div className="value-viewer">
      <div className="row">
        <span className="hint clip grow">
          {text === null ? props.column : t.grid.value(props.column, [...text].length)}
        </span>
        {text !== null && <CopyButton what={text} />}
        <IconButton icon="close" label={t.common.close} onClick={props.onClose} />
      </div>
      <pre>{text ?? <span className="null">{t.grid.null}</span>}</pre>
    </div>
  );
}
