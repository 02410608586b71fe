import { useMutation } from "@tanstack/react-query";

import { queryClient } from "../api/cache";
import { api, body } from "../api/client";
import type { Track } from "../api/types";
import { tell } from "../editor/trackActions";
import type { Stepping } from "../editor/useStepping";
import type { Place } from "../editor/useViewer";
import { useMaskOutbox } from "../labels/OutboxProvider";
import { newKey } from "../tracks/keyframes";
import { masksQuery, type Draft } from "./masks";
import type { MaskEdits } from "./useMaskEdits";
import type { Selection } from "./useSelection";

const AHEAD = 2;

/** The track's next sampled frames or, in a video that has none, its next frames. */
function framesAfter({ viewer: { scene }, own }: Stepping, { spans }: Track): number[] {
  const following = Array.from({ length: AHEAD }, (_, n) => scene.frame + 1 + n);
  return (own.length ? own.map(({ frame }) => frame) : following)
    .filter((frame) => frame > scene.frame && spans.some(([start, stop]) => start! <= frame && frame < stop!))
    .slice(0, AHEAD);
}

/** Starting a mask from a track's box, and carrying one along its track. */
export function useTrackMasks(stepping: Stepping, { mask, track, setKeys }: Selection, edits: MaskEdits) {
  const { video, scene, seek, stepTo } = stepping.viewer;
  const outbox = useMaskOutbox();
  const frames = track ? framesAfter(stepping, track.saved!) : [];

  const starting = useMutation({
    async mutationFn(frame: number) {
      const { id, key, object_class, attributes } = track!.saved!;
      const params = { path: { id }, query: { frame } };
      const [{ start }, saved] = await Promise.all([
        body(api.GET("/api/v1/tracks/{id}/mask-start/", { params })),
        queryClient.fetchQuery(masksQuery(video.id, frame)),
      ]);
      const there = [...saved, ...outbox.on(video.id, frame).map(({ wanted }) => wanted)];
      if (!there.some((each) => each?.track === id)) {
        // The mask on the screen may be newer than the server's, and is the one that the person means.
        const carried = mask && { mask: mask.rle, mask_box: track!.placed!.box };
        const facts = mask?.draft ?? { object_class, attributes, track: id };
        const draft: Draft = { ...facts, frame, shape: { start: { ...start, ...carried }, inputs: [] } };
        edits.create(newKey(), draft);
      }
      setKeys({ mask: "", track: key });
      seek(frame);
    },
  });

  function carry() {
    if (!mask || !track) tell("Only a mask that belongs to a track can be carried. Choose its track first.");
    else if (frames[0] === undefined) tell("The track has no later sampled frame.");
    else if (!mask.waiting && !starting.isPending) starting.mutate(frames[0]);
  }
  const sampled = Array.from({ length: AHEAD }, (_, n) => stepTo?.(scene.frame, n + 1) ?? []).flat();
  const next: Place[] = frames.length ? frames.map((frame) => ({ video: video.id, frame })) : sampled;
  return {
    carry,
    carriesTo: frames[0],
    start: () => !starting.isPending && starting.mutate(scene.frame),
    /** Where the person is likely to go. */
    next: next.filter((place, n) => !n || place.video !== next[0]!.video || place.frame !== next[0]!.frame),
  };
}
