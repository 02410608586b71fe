import type { Icon } from "@tabler/icons-react";

import classes from "./clips.module.css";

/** A control on the current clip's picture. It is no tab stop, because it has a key. */
export function CardButton(props: { icon: Icon; label: string; shortcut: string; onClick: () => void }) {
  return (
    <button
      type="button"
      className={classes.control}
      tabIndex={-1}
      aria-label={props.label}
      title={`${props.label} (${props.shortcut})`}
      onClick={props.onClick}
    >
      <props.icon size={16} />
    </button>
  );
}
