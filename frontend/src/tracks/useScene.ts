import { useQuery } from "@tanstack/react-query";

import type { ObjectClass, Placed, Track } from "../api/types";
import { useEditOutbox } from "../labels/OutboxProvider";
import { useClasses } from "./classes";
import { inForce, stateOf, type Box, type State } from "./keyframes";
import { pictureQuery } from "./pictures";
import { boxesQuery, CHUNK, startOf, windowQuery, type Window } from "./window";

const TRACKING_POLL_MS = 500;
const CHECKING_POLL_MS = 2000;
const IDLE_POLL_MS = 20_000;

/** A track as the person should see it, with their unsent edits. */
export interface ShownTrack {
  key: string;
  name: string;
  color: string;
  objectClass: ObjectClass | undefined;
  state: State;
  saved: Track | undefined;
  /** Its box on this frame. */
  placed: (Pick<Placed, "origin" | "confidence" | "occluded"> & { box: Box }) | undefined;
  nextBox: Box | undefined;
}

export type Scene = ReturnType<typeof useScene>;

export function trackName(objectClass: ObjectClass | undefined, id: number | undefined): string {
  return `${objectClass?.name ?? "Track"} ${id ?? "(new)"}`;
}

function placedOn(frame: number, state: State, served: Placed | undefined): ShownTrack["placed"] {
  const { frame: from, box, outside, occluded, drawn } = inForce(state, frame);
  if (outside && from <= frame) return undefined;
  if (from === frame)
    return { box: box as Box, origin: drawn ? "drawn" : "tracked", confidence: null, occluded };
  if (!served) return undefined;
  // A keyframe that was removed a moment ago is still in the server's last reply.
  const origin = served.origin === "drawn" ? "interpolated" : served.origin;
  return { box: served.box as Box, origin, confidence: served.confidence, occluded };
}

function pollAfter(window: Window | undefined): number {
  if (window?.tracking) return TRACKING_POLL_MS;
  return window?.tracks.some((track) => !track.flags) ? CHECKING_POLL_MS : IDLE_POLL_MS;
}

/** Loads what one frame shows. With `watch`, it keeps up with the workers and with other people. */
export function useFrameData(video: number, frame: number, watch = false) {
  const picture = useQuery(pictureQuery(video, frame));
  const window = useQuery({
    ...windowQuery(video, frame),
    refetchInterval: ({ state }) => watch && pollAfter(state.data),
  });
  const boxes = useQuery({
    ...boxesQuery(video, frame, window.data?.tracks),
    placeholderData: (previous, query) =>
      query?.queryKey[1] === video && query.queryKey[2] === startOf(frame, CHUNK) ? previous : undefined,
  });
  const queries = [picture, window, boxes];
  return {
    picture: picture.data,
    window: window.data,
    boxes: boxes.data,
    ready: queries.every((query) => query.data),
    failed: queries.find((query) => query.error && !query.data),
  };
}

export function useScene(video: number, frame: number) {
  const { picture, window, boxes, ready, failed } = useFrameData(video, frame, true);
  const classes = useClasses().data;
  const outbox = useEditOutbox();

  const saved = new Map(window?.tracks.map((track) => [track.key, track]));
  const served = new Map(boxes?.map((row) => [row.key, row.boxes]));
  const states = new Map<string, State | null>([...saved].map(([key, track]) => [key, stateOf(track)]));
  for (const { key, wanted } of outbox.tracksOf(video)) states.set(key, wanted.state);

  const tracks = [...states].flatMap(([key, state]): ShownTrack[] => {
    if (!state) return [];
    const objectClass = classes?.find(({ id }) => id === state.object_class);
    const on = (wanted: number) =>
      placedOn(
        wanted,
        state,
        served.get(key)?.find((each) => each.frame === wanted),
      );
    const name = trackName(objectClass, saved.get(key)?.id);
    const color = objectClass?.color ?? "#adb5bd";
    const [placed, nextBox] = [on(frame), on(frame + 1)?.box];
    return [{ key, name, color, objectClass, state, saved: saved.get(key), placed, nextBox }];
  });

  const statements = window?.statements.filter(({ statement }) => statement) ?? [];
  const mark = statements.find((each) => each.frame === frame);
  const { statement = null } = outbox.markOn(video, frame)?.wanted ?? mark ?? {};
  return { frame, ready, failed, picture, tracks, statements, mark, statement, tracking: window?.tracking };
}
