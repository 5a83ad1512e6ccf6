import { type ComponentProps, useEffect, useState } from "react";
import { t } from "../messages";
import { report } from "../state/problem";
import { Icon, type IconName } from "./Icon";
import { keysOf, type Shortcut } from "./shortcuts";

type Props = ComponentProps<"button"> & {
  icon?: IconName;
  look?: "plain" | "primary" | "danger" | "quiet" | "link";
};

export function Button({ icon, look = "plain", className = "", children, ...rest }: Props) {
  return (
    <button type="button" className={`button ${look} ${className}`} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

type IconProps = Props & { label: string; shortcut?: Shortcut };

export function IconButton({ label, shortcut, className = "", ...rest }: IconProps) {
  return (
    <Button
      look="quiet"
      className={`square ${className}`}
      aria-label={label}
      title={shortcut ? `${label} (${keysOf(shortcut)})` : label}
      {...rest}
    />
  );
}

/** `what` is the text to copy, or a function that does the copying. */
export function CopyButton(props: { what: string | (() => Promise<void>); label?: string }) {
  const { what, label = t.common.copy } = props;
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);

  function copy() {
    const copying = typeof what === "string" ? navigator.clipboard.writeText(what) : what();
    copying.then(() => setCopied(true), report);
  }

  return (
    <IconButton
      icon={copied ? "check" : "copy"}
      label={copied ? t.common.copied : label}
      onClick={copy}
    />
  );
}
