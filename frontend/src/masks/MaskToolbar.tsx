import { Divider } from "@mantine/core";

import type { ObjectClass } from "../api/types";
import styles from "../editor/editor.module.css";
import { ClassToDraw, pressed, UndoButtons } from "../editor/Toolbar";
import { KeyButton } from "../keys/KeyButton";
import { TOOLS } from "./useMaskKeys";
import type { MaskTools } from "./useMaskTools";

export function MaskToolbar({ tools, classes }: { tools: MaskTools; classes: ObjectClass[] }) {
  const buttons = TOOLS.map(({ tool, key, label }) => (
    <KeyButton key={tool} shortcut={key} {...pressed(tool === tools.tool)} onClick={() => tools.take(tool)}>
      {label}
    </KeyButton>
  ));
  return (
    <div className={styles.bar}>
      <ClassToDraw classes={classes} drawn={tools.drawnClass} onChange={tools.setClassId} />
      {buttons.slice(0, 2)}
      <Divider orientation="vertical" />
      {buttons.slice(2)}
      <UndoButtons edits={{ ...tools.edits, mayUndo: tools.mayUndo, undo: tools.undo }} />
    </div>
  );
}
