import { IconCheck } from "@tabler/icons-react";
import { useEffect, useRef, type MouseEvent, type ReactNode } from "react";

import type { Clip } from "../api/types";
import { clock } from "../ui/format";
import { ClipPicture, type Motion } from "./ClipPicture";
import classes from "./clips.module.css";

/** What a screen adds to a clip's card. */
export interface Decoration {
  /** Over the picture's top corner. */
  marks?: ReactNode;
  /** At the end of the caption. */
  figure?: string;
  /** A second line under the caption. */
  note?: ReactNode;
  /** Over the foot of the current clip's picture. */
  controls?: ReactNode;
}

interface Props extends Decoration {
  clip: Clip;
  motion: Motion;
  current: boolean;
  follow: boolean;
  selected: boolean | undefined;
  onPoint: () => void;
  onClick: (event: MouseEvent) => void;
  onOpen: () => void;
}

const IN_USE = "input, textarea, select, [role=dialog], [role=menu]";

let pointer = "";

/** Some browsers report a move when a card scrolls under a resting pointer, which must not move the cursor. */
function hasMoved({ clientX, clientY }: MouseEvent): boolean {
  const before = pointer;
  pointer = `${clientX},${clientY}`;
  return pointer !== before;
}

export function clipSpan(clip: Clip): string {
  return `${clock(clip.start_s, 1)}–${clock(clip.end_s, 1)}`;
}

export function ClipCard({ clip, motion, current, follow, selected, ...props }: Props) {
  const card = useRef<HTMLDivElement>(null);
  // Enter and Space would otherwise go to whichever link or button was clicked last.
  useEffect(() => {
    if (current && !document.activeElement?.closest(IN_USE)) card.current!.focus({ preventScroll: true });
  }, [current]);
  useEffect(() => {
    if (follow) card.current!.scrollIntoView({ block: "nearest" });
  }, [follow]);

  return (
    <div
      ref={card}
      role="option"
      className={classes.card}
      tabIndex={current ? 0 : -1}
      aria-current={current}
      aria-selected={selected}
      data-clip={clip.id}
      onPointerMove={(event) => {
        if (!hasMoved(event)) return;
        if (document.activeElement instanceof HTMLSelectElement)
          event.currentTarget.focus({ preventScroll: true });
        props.onPoint();
      }}
      onClick={props.onClick}
      onDoubleClick={props.onOpen}
    >
      <ClipPicture clip={clip} motion={motion}>
        {selected !== undefined && (
          <span className={classes.tick}>{selected && <IconCheck size={14} stroke={3} />}</span>
        )}
        <div className={classes.marks}>{props.marks}</div>
        {current && (
          <div
            className={classes.controls}
            onMouseDown={(event) => event.preventDefault()}
            onClick={(event) => event.stopPropagation()}
            onDoubleClick={(event) => event.stopPropagation()}
          >
            {props.controls}
          </div>
        )}
      </ClipPicture>
      <div className={classes.caption}>
        <span className={classes.name} title={clip.video}>
          {clip.video}
        </span>
        <span className={classes.span}>{clipSpan(clip)}</span>
        {props.figure && <b>{props.figure}</b>}
      </div>
      {props.note && <div className={classes.note}>{props.note}</div>}
    </div>
  );
}
