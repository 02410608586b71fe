import { ActionIcon, Text, TextInput, Tooltip } from "@mantine/core";
import {
  IconChevronLeft,
  IconChevronRight,
  IconPlayerPauseFilled,
  IconPlayerPlayFilled,
  type Icon,
} from "@tabler/icons-react";
import { useState, type ReactNode } from "react";

import { when } from "../tracks/words";
import classes from "./editor.module.css";
import type { Viewer } from "./useViewer";

export function IconButton(props: { label: string; icon: Icon; disabled?: boolean; onClick: () => void }) {
  return (
    <Tooltip label={props.label}>
      <ActionIcon
        aria-label={props.label}
        disabled={props.disabled}
        onClick={props.onClick}
        onMouseDown={(event) => event.preventDefault()}
      >
        <props.icon size={18} />
      </ActionIcon>
    </Tooltip>
  );
}

export function Transport({ viewer, children }: { viewer: Viewer; children?: ReactNode }) {
  const { frame, first, last, playing, scene, seek } = viewer;
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <div className={classes.bar}>
      <IconButton label="Step back (D)" icon={IconChevronLeft} onClick={() => viewer.step(-1)} />
      <IconButton
        label={playing ? "Pause (Space)" : "Play (Space)"}
        icon={playing ? IconPlayerPauseFilled : IconPlayerPlayFilled}
        onClick={viewer.togglePlay}
      />
      <IconButton label="Step forward (F)" icon={IconChevronRight} onClick={() => viewer.step(1)} />
      <TextInput
        size="xs"
        w={76}
        aria-label="Frame number"
        inputMode="numeric"
        value={typed ?? frame}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => setTyped(target.value.replace(/\D/g, ""))}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
        onBlur={() => {
          if (typed) seek(Number(typed));
          setTyped(null);
        }}
      />
      <input
        className={classes.slider}
        type="range"
        aria-label="Position"
        min={first}
        max={last}
        value={frame}
        onChange={(event) => seek(event.target.valueAsNumber)}
        // A focused input would keep the screen's keys.
        onPointerUp={(event) => event.currentTarget.blur()}
      />
      <Text size="xs" c="dimmed">
        {scene.picture && when(scene.picture)}
      </Text>
      {children}
    </div>
  );
}
