import { Divider, NativeSelect } from "@mantine/core";
import { IconArrowBackUp, IconArrowForwardUp } from "@tabler/icons-react";

import type { ObjectClass, Statement } from "../api/types";
import { KeyButton } from "../keys/KeyButton";
import { STATEMENTS } from "../tracks/words";
import { idOptions } from "../ui/FilterSelect";
import styles from "./editor.module.css";
import { IconButton } from "./Transport";
import type { Tools } from "./useTools";
import type { Viewer } from "./useViewer";

export const pressed = (on: boolean) => ({ variant: on ? "filled" : "default", "aria-pressed": on });

export function ClassToDraw(props: {
  classes: ObjectClass[];
  drawn: ObjectClass | undefined;
  onChange: (id: number) => void;
}) {
  if (!props.drawn) return null;
  return (
    <NativeSelect
      size="xs"
      maw={140}
      aria-label="Class to draw"
      data={idOptions("", props.classes).slice(1)}
      value={props.drawn.id}
      onChange={({ target }) => {
        props.onChange(Number(target.value));
        target.blur();
      }}
    />
  );
}

export function UndoButtons({
  edits,
}: {
  edits: Pick<Tools["edits"], "undo" | "redo" | "mayUndo" | "mayRedo">;
}) {
  return (
    <>
      <IconButton
        label="Undo (Ctrl+Z)"
        icon={IconArrowBackUp}
        disabled={!edits.mayUndo}
        onClick={edits.undo}
      />
      <IconButton
        label="Redo (Ctrl+Y)"
        icon={IconArrowForwardUp}
        disabled={!edits.mayRedo}
        onClick={edits.redo}
      />
    </>
  );
}

export function Toolbar({
  viewer,
  tools,
  classes,
}: {
  viewer: Viewer;
  tools: Tools;
  classes: ObjectClass[];
}) {
  const { edits, tool, drawnClass } = tools;
  const { scene, video } = viewer;
  const drawing = (follow: boolean) => ({
    ...pressed(tool?.kind === "draw" && tool.follow === follow),
    onClick: () => tools.startDrawing(follow),
  });
  const marking = (statement: Statement) => ({
    ...pressed(scene.statement === statement),
    onClick: () => tools.mark(statement),
    children: STATEMENTS[statement],
  });
  return (
    <div className={styles.bar}>
      <ClassToDraw classes={classes} drawn={drawnClass} onChange={tools.setClassId} />
      <KeyButton shortcut="N" {...drawing(true)}>
        {video.still ? "New box" : "New track"}
      </KeyButton>
      {!video.still && (
        <KeyButton shortcut="Shift+N" {...drawing(false)}>
          Single box
        </KeyButton>
      )}
      <UndoButtons edits={edits} />
      <Divider orientation="vertical" />
      <KeyButton shortcut="1" {...marking("complete")} />
      <KeyButton shortcut="2" {...marking("empty")} />
    </div>
  );
}
