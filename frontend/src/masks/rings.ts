import type { Point } from "../editor/useZoom";
import type { Box } from "../tracks/keyframes";

export type Rings = Point[][];
/** A ring, and a point's place in it. */
export type At = [number, number];

export interface Traced {
  rings: Rings;
  /** The point that the keys move. */
  at?: At;
}

export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function clamped([px, py]: Point, [x, y, w, h]: Box): Point {
  return [Math.min(Math.max(px, x), x + w), Math.min(Math.max(py, y), y + h)];
}

/** To a hundredth of a pixel, which keeps requests short. */
export const rounded = ([x, y]: Point): Point => [Number(x.toFixed(2)), Number(y.toFixed(2))];

export const places = (rings: Rings) => rings.flatMap((ring, r) => ring.map((_, p): At => [r, p]));

/** A side along the window's edge only closes a ring, and is no part of the object's boundary. */
export function closes(a: Point, b: Point, [x, y, w, h]: Box): boolean {
  return (a[0] === b[0] && [x, x + w].includes(a[0])) || (a[1] === b[1] && [y, y + h].includes(a[1]));
}

function toSide(point: Point, a: Point, b: Point): number {
  const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
  const along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return distance(point, [a[0] + share * dx, a[1] + share * dy]);
}

function least(rings: Rings, measure: (at: At) => number, within = Infinity): At | undefined {
  const measured = places(rings).map((at) => ({ at, by: measure(at) }));
  return measured.filter(({ by }) => by < within).sort((a, b) => a.by - b.by)[0]?.at;
}

export function pointNear(rings: Rings, point: Point, reach: number): At | undefined {
  return least(rings, ([r, p]) => distance(rings[r]![p]!, point), reach);
}

export function moved(rings: Rings, [r, p]: At, to: Point): Traced {
  return { rings: rings.with(r, rings[r]!.with(p, to)), at: [r, p] };
}

export function without(rings: Rings, [r, p]: At): Traced {
  const ring = rings[r]!.toSpliced(p, 1);
  return { rings: ring.length < 3 ? rings.toSpliced(r, 1) : rings.with(r, ring) };
}

/** Adds a point to the end of the last ring. */
export function appended(rings: Rings, point: Point): Traced {
  const last = rings.at(-1) ?? [];
  const grown = [...rings.slice(0, -1), [...last, point]];
  return { rings: grown, at: [grown.length - 1, last.length] };
}

/** Adds a point to the nearest side of the boundary or, if the window has none, of its edge. */
export function inserted(rings: Rings, point: Point, window: Box): Traced {
  const [r, p] = least(rings, ([r, p]) => {
    const [a, b] = [rings[r]![p]!, rings[r]![p + 1] ?? rings[r]![0]!];
    return toSide(point, a, b) + (closes(a, b, window) ? window[2] + window[3] : 0);
  })!;
  return { rings: rings.with(r, rings[r]!.toSpliced(p + 1, 0, point)), at: [r, p + 1] };
}
