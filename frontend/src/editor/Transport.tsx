import { ActionIcon, NumberInput, Text, Tooltip } from "@mantine/core";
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
  const [typed, setTyped] = useState<string | number | null>(null);
  return (
    <div className={classes.bar}>
      <IconButton label="Step back (D)" icon={IconChevronLeft} onClick={() => viewer.step(-1)} />
      <IconButton
        label={playing ? "Pause (Space)" : "Play (Space)"}
        icon={playing ? IconPlayerPauseFilled : IconPlayerPlayFilled}
        onClick={viewer.togglePlay}
      />
      <IconButton label="Step forward (F)" icon={IconChevronRight} onClick={() => viewer.step(1)} />
      <NumberInput
        size="xs"
        w={76}
        aria-label="Frame number"
        hideControls
        allowDecimal={false}
        allowNegative={false}
        value={typed ?? frame}
        onFocus={(event) => {
          setTyped(frame);
          event.target.select();
        }}
        onChange={(value) => typed !== null && setTyped(value)}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
        onBlur={() => {
          if (typeof typed === "number") seek(typed);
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
