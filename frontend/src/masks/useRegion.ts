import { useState } from "react";

import type { MaskInput, MaskStep } from "../api/types";
import { cycle } from "../editor/useTools";
import type { Point } from "../editor/useZoom";
import type { Box } from "../tracks/keyframes";
import * as geometry from "./rings";

/** On the screen. */
const REACH_PX = 9;

interface Edit extends geometry.Traced {
  of: MaskStep["region"];
  /** Clicks go to the end of the last ring, not to the nearest side. */
  drawing: boolean;
  /** What undo goes back to. Without it, the rings are as the worker gave them. */
  before?: Edit;
}

export type Region = NonNullable<ReturnType<typeof useRegion>>;

/** The points of the region on show, as the person has moved them so far. */
export function useRegion(given: MaskStep["region"], scale: number) {
  const [held, setEdit] = useState<Edit>();
  if (!given) return undefined;
  const window = given.window as Box;
  const edit: Edit =
    held?.of === given
      ? held
      : { of: given, rings: given.rings as geometry.Rings, drawing: !given.rings.length };
  const { rings, at, drawing, before } = edit;
  const reach = REACH_PX / scale;
  const inside = (point: Point) => geometry.rounded(geometry.clamped(point, window));
  const set = (to: Partial<Edit>) => setEdit({ ...edit, at: undefined, ...to, before: edit });

  /** A drag takes the point under its start along, or else a new one. */
  function after(trail: Point[]): geometry.Traced {
    const [from, to] = [trail[0]!, inside(trail.at(-1)!)];
    const grabbed = geometry.pointNear(rings, from, reach);
    if (grabbed) return trail.length > 1 ? geometry.moved(rings, grabbed, to) : { rings, at: grabbed };
    if (drawing || !rings.length) return geometry.appended(rings, to);
    const added = geometry.inserted(rings, inside(from), window);
    return geometry.moved(added.rings, added.at!, to);
  }
  function drag(trail: Point[]) {
    const traced = after(trail);
    if (traced.rings === rings) setEdit({ ...edit, ...traced });
    else set({ ...traced, drawing: drawing || !rings.length });
  }
  function remove(point?: Point) {
    const place = point ? geometry.pointNear(rings, point, reach) : at;
    if (place) set(geometry.without(rings, place));
  }
  function nudge([dx, dy]: Point) {
    if (!at) return;
    const [x, y] = rings[at[0]]![at[1]]!;
    set(geometry.moved(rings, at, inside([x + dx, y + dy])));
  }
  function choose(by: number) {
    const all = geometry.places(rings);
    const current = all.find((each) => String(each) === String(at));
    setEdit({ ...edit, at: cycle(all, current, by) });
  }
  const input: MaskInput = before
    ? { kind: "trace", window, rings: rings.filter((ring) => ring.length >= 3) }
    : { kind: "accept", window };

  return {
    ...{ window, rings, at, drawing, input, after, drag, remove, nudge, choose },
    changed: Boolean(before),
    takes: (point: Point) =>
      (drawing && Boolean(before)) || geometry.distance(point, geometry.clamped(point, window)) < reach,
    /** The first time it clears the rings; after that it begins another. */
    redraw: () => set({ rings: drawing ? [...rings.filter((ring) => ring.length), []] : [], drawing: true }),
    undo: () => setEdit(before),
  };
}
