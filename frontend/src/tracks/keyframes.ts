import type { Keyframe, ObjectClass, Track } from "../api/types";

/** x, y, width and height, in the pixels of the full-size picture. */
export type Box = [number, number, number, number];

/** What a person decides about a track. The boxes between its keyframes are the server's. */
export type State = Pick<Track, "object_class" | "attributes" | "follow" | "keyframes">;

export function stateOf({ object_class, attributes, follow, keyframes }: Track): State {
  return { object_class, attributes, follow, keyframes };
}

/** `crypto.randomUUID` is missing over plain HTTP. */
export function newKey(): string {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("-");
}

export function keyframeAt(state: State, frame: number): Keyframe | undefined {
  return state.keyframes.find((keyframe) => keyframe.frame === frame);
}

/** The keyframe whose marks and attributes hold on this frame. */
export function inForce(state: State, frame: number): Keyframe {
  return state.keyframes.findLast((keyframe) => keyframe.frame <= frame) ?? state.keyframes[0]!;
}

export function withoutKeyframe(state: State, frame: number): State {
  return { ...state, keyframes: state.keyframes.filter((keyframe) => keyframe.frame !== frame) };
}

/** A new keyframe takes on what was in force, and counts as drawn only if the change says so. */
export function withKeyframe(state: State, frame: number, change: Partial<Keyframe>): State {
  const held = keyframeAt(state, frame) ?? { ...inForce(state, frame), frame, drawn: false };
  const keyframes = [...withoutKeyframe(state, frame).keyframes, { ...held, outside: false, ...change }];
  return { ...state, keyframes: keyframes.toSorted((a, b) => a.frame - b.frame) };
}

export function newTrack(object_class: number, frame: number, box: Box, follow: boolean): State {
  const keyframe = { frame, box, outside: false, occluded: false, drawn: true, attributes: {} };
  return { object_class, attributes: {}, follow, keyframes: [keyframe] };
}

/** Those of the attributes that a class takes. */
export function takenBy({ attributes }: ObjectClass, given: State["attributes"]): State["attributes"] {
  return Object.fromEntries(
    Object.entries(given).filter(([name, value]) =>
      attributes?.some((each) => each.name === name && (!each.values.length || each.values.includes(value))),
    ),
  );
}

export function withClass(state: State, to: ObjectClass): State {
  return {
    ...state,
    object_class: to.id,
    attributes: takenBy(to, state.attributes),
    keyframes: state.keyframes.map((each) => ({ ...each, attributes: takenBy(to, each.attributes) })),
  };
}

/** The part of a box that lies in the picture, to a tenth of a pixel, or null if there is none. */
export function clipped([x, y, w, h]: Box, width: number, height: number): Box | null {
  const tenths = (value: number, most: number) => Math.round(10 * Math.min(Math.max(value, 0), most));
  const [left, top] = [tenths(x, width), tenths(y, height)];
  const [across, down] = [tenths(x + w, width) - left, tenths(y + h, height) - top];
  return Math.min(across, down) < 10 ? null : [left / 10, top / 10, across / 10, down / 10];
}

export function isSingleBox(state: State): boolean {
  return !state.follow && state.keyframes.length === 1;
}
