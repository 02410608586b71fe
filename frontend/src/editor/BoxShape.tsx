import type { PointerEvent, ReactNode } from "react";

import type { Box } from "../tracks/keyframes";
import type { ShownTrack } from "../tracks/useScene";
import { percent } from "../ui/format";
import classes from "./stage.module.css";

/** The edges that a drag takes along, of "n", "e", "s" and "w". */
export type Edges = string;

export const WHOLE: Edges = "nesw";
const HANDLES: Edges[] = ["n", "e", "s", "w", "nw", "ne", "se", "sw"];
const HANDLE_PX = 7;

export function dragged([x, y, w, h]: Box, edges: Edges, dx: number, dy: number): Box {
  const by = (edge: string, distance: number) => (edges.includes(edge) ? distance : 0);
  const [left, right, top, bottom] = [
    x + by("w", dx),
    x + w + by("e", dx),
    y + by("n", dy),
    y + h + by("s", dy),
  ];
  return [Math.min(left, right), Math.min(top, bottom), Math.abs(right - left), Math.abs(bottom - top)];
}

export function Outline({ box: [x, y, width, height], origin }: { box: Box; origin: string }) {
  return (
    <>
      <rect className={classes.halo} {...{ x, y, width, height }} />
      <rect className={classes.outline} data-origin={origin} {...{ x, y, width, height }} />
    </>
  );
}

export function Caption({ box: [x, y, , height], children }: { box: Box; children: ReactNode }) {
  return (
    <text className={classes.label} x={x} y={y < 20 ? y + height + 15 : y - 7} aria-hidden>
      {children}
    </text>
  );
}

interface Props {
  track: ShownTrack;
  /** On the stage, in its pixels. */
  box: Box;
  selected: boolean;
  editable: boolean;
  onGrab: (event: PointerEvent, edges: Edges) => void;
}

/** Solid if drawn, dashed if tracked, dotted if interpolated, and hatched if occluded. */
export function BoxShape({ track, box, selected, editable, onGrab }: Props) {
  const { origin, confidence, occluded } = track.placed!;
  const [x, y, width, height] = box;
  const facts = `${origin}${confidence === null ? "" : ` ${percent(confidence)}`}${occluded ? ", occluded" : ""}`;
  const along = (edges: Edges, low: string, high: string) =>
    edges.includes(low) ? 0 : edges.includes(high) ? 1 : 0.5;
  return (
    <g color={track.color} className={classes.box} data-selected={selected || undefined}>
      <Outline box={box} origin={origin} />
      <rect
        role="img"
        aria-label={`${track.name}, ${facts}`}
        {...{ x, y, width, height }}
        fill={occluded ? "url(#hatching)" : "transparent"}
        cursor={editable ? "move" : "pointer"}
        onPointerDown={(event) => onGrab(event, WHOLE)}
      />
      <Caption box={box}>
        {track.name}
        {selected && ` · ${facts}`}
      </Caption>
      {selected &&
        editable &&
        HANDLES.map((edges) => (
          <rect
            key={edges}
            className={classes.handle}
            x={x + width * along(edges, "w", "e") - HANDLE_PX / 2}
            y={y + height * along(edges, "n", "s") - HANDLE_PX / 2}
            width={HANDLE_PX}
            height={HANDLE_PX}
            cursor={`${edges}-resize`}
            onPointerDown={(event) => onGrab(event, edges)}
          />
        ))}
    </g>
  );
}
