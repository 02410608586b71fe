import { ActionIcon, Group, Text, Tooltip } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconArrowsMaximize, IconPhotoSearch, IconZoomIn, IconZoomOut } from "@tabler/icons-react";
import { useState, type ReactNode } from "react";
import { useNavigate } from "react-router";

import type { Clip } from "../api/types";
import { useKeys, type Binding } from "../keys/useKeys";
import { More, showMore, type Pager } from "../ui/states";
import { CardButton } from "./CardButton";
import { ClipCard, type Decoration } from "./ClipCard";
import type { Motion } from "./ClipPicture";
import classes from "./clips.module.css";
import { ClipViewer } from "./ClipViewer";
import { useClipLinks } from "./links";
import { useColumns } from "./useColumns";
import type { Cursor } from "./useCursor";

interface Props<T> {
  items: T[];
  cursor: Cursor;
  pager?: Pager;
  decorate?: (item: T) => Decoration;
  /** Buttons that act on the cursor's targets. A grid that has them lets clips be selected. */
  actions?: ReactNode;
  /** Shown under the enlarged clip. */
  details?: (item: T) => ReactNode;
  /** Replaces enlarging, on a screen that has a player of its own. */
  onOpen?: (clip: Clip) => void;
}

/** Milliseconds the cursor rests before videos load, so that sweeping over the grid fetches nothing. */
const REST = 90;

export function ClipGrid<T extends { clip: Clip }>(props: Props<T>) {
  const { items, cursor, pager, decorate, actions, details, onOpen } = props;
  const navigate = useNavigate();
  const links = useClipLinks();
  const [columns, changeColumns] = useColumns();
  const [enlarged, setEnlarged] = useState(false);
  const [paused, setPaused] = useState(false);
  const [rested] = useDebouncedValue(cursor.index, REST);
  const current = items[cursor.index];
  const selectable = Boolean(actions);

  function open(clip: Clip) {
    if (onOpen) return onOpen(clip);
    // Keys must act on the clip in view, not on a selection hidden behind it.
    cursor.select([]);
    setEnlarged(true);
  }
  const onCurrent = (act: (clip: Clip) => unknown) => () => current && act(current.clip);
  const findSimilar = (clip: Clip) => void navigate(links.similar(clip));

  function step(key: string) {
    const by = { "←": -1, "→": 1, "↑": -columns, "↓": columns }[key.slice(-1)]!;
    if (pager && cursor.index + by >= items.length) showMore(pager);
    const to = items[Math.min(cursor.index + by, items.length - 1)]?.clip.id;
    if (to === undefined) return;
    if (key.startsWith("Shift")) cursor.extendTo(to);
    cursor.moveTo(to);
  }

  const bindings: Binding[] = [
    { keys: ["←", "→", "↑", "↓"], does: "Move", run: step, repeats: true },
    {
      keys: ["Enter"],
      does: onOpen ? "Play from this clip" : "Enlarge, or go back",
      run: onCurrent(enlarged ? () => setEnlarged(false) : open),
    },
    { keys: ["L"], does: "More like this", run: onCurrent(findSimilar) },
    {
      keys: ["+", "-"],
      does: "Larger or smaller pictures",
      run: (key) => changeColumns(key === "+" ? -1 : 1),
    },
  ];
  if (!onOpen) {
    bindings.push(
      { keys: ["Space"], does: "Pause or play", run: () => setPaused(!paused) },
      {
        keys: ["G"],
        does: "Go to this moment in its video",
        run: onCurrent((clip) => navigate(links.video(clip))),
      },
    );
  }
  useKeys("Clips", bindings);
  const selecting: Binding[] = [
    { keys: ["S"], does: "Select or unselect (or click)", run: onCurrent((clip) => cursor.toggle(clip.id)) },
    { keys: ["Shift+←", "Shift+→"], does: "Extend by a clip", run: step, repeats: true },
    { keys: ["Shift+↑", "Shift+↓"], does: "Extend by a row", run: step, repeats: true },
    { keys: ["Esc"], does: "Select nothing", run: () => cursor.select([]) },
  ];
  useKeys("Selecting", selectable ? selecting : []);

  function motionAt(index: number): Motion {
    // The clip after the current one is kept loaded, so that it starts at once.
    if (index !== rested && index !== rested + 1) return "still";
    const idle = paused || enlarged || (onOpen && !cursor.touched);
    return index === cursor.index && !idle ? "playing" : "ready";
  }

  return (
    <>
      <div
        role="listbox"
        aria-label="Clips"
        aria-multiselectable={selectable}
        className={classes.grid}
        style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
      >
        {items.map((item, index) => {
          const { clip } = item;
          const decoration = decorate?.(item);
          const isCurrent = index === cursor.index;
          return (
            <ClipCard
              key={clip.id}
              {...decoration}
              clip={clip}
              motion={motionAt(index)}
              current={isCurrent}
              follow={isCurrent && cursor.follow}
              selected={selectable ? cursor.picked.has(clip.id) : undefined}
              onPoint={() => cursor.point(clip.id)}
              onOpen={() => open(clip)}
              onClick={(event) => {
                cursor.point(clip.id);
                if (!selectable) open(clip);
                else if (event.shiftKey) cursor.extendTo(clip.id);
                else cursor.toggle(clip.id);
              }}
              controls={
                isCurrent && (
                  <>
                    {decoration?.controls}
                    <span className={classes.spacer} />
                    <CardButton
                      icon={IconPhotoSearch}
                      label="More like this"
                      shortcut="L"
                      onClick={() => findSimilar(clip)}
                    />
                    {!onOpen && (
                      <CardButton
                        icon={IconArrowsMaximize}
                        label="Enlarge"
                        shortcut="Enter"
                        onClick={() => open(clip)}
                      />
                    )}
                  </>
                )
              }
            />
          );
        })}
      </div>
      {pager && <More pager={pager} />}
      <Group className={classes.bar} gap={6}>
        {actions}
        <Text size="xs" c="dimmed" role="status" flex={1} ml={4} truncate>
          {paused && "Paused (Space) · "}
          {cursor.selected.length ? <b>{cursor.selected.length} selected</b> : "? for keys"}
        </Text>
        <ActionIcon.Group>
          <Tooltip label="Smaller pictures (-)">
            <ActionIcon aria-label="Smaller pictures" onClick={() => changeColumns(1)}>
              <IconZoomOut size={16} />
            </ActionIcon>
          </Tooltip>
          <Tooltip label="Larger pictures (+)">
            <ActionIcon aria-label="Larger pictures" onClick={() => changeColumns(-1)}>
              <IconZoomIn size={16} />
            </ActionIcon>
          </Tooltip>
        </ActionIcon.Group>
      </Group>
      {enlarged && current && (
        <ClipViewer
          clip={current.clip}
          playing={!paused}
          marks={decorate?.(current).marks}
          actions={actions}
          onClose={() => setEnlarged(false)}
        >
          {details?.(current)}
        </ClipViewer>
      )}
    </>
  );
}
