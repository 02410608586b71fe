import { notifications } from "@mantine/notifications";

import type { Keyframe } from "../api/types";
import {
  clipped,
  inForce,
  keyframeAt,
  withKeyframe,
  withoutKeyframe,
  type Box,
  type State,
} from "../tracks/keyframes";
import type { ShownTrack } from "../tracks/useScene";
import type { Edits } from "./useEdits";
import type { Viewer } from "./useViewer";

export type TrackActions = ReturnType<typeof trackActions>;

export function tell(message: string): void {
  notifications.show({ id: message, message });
}

/** The track as the server knows it. One that is still on its way there gets its revision on arrival. */
export const seenOf = ({ key, saved }: ShownTrack) => ({ key, revision: saved?.revision ?? 0 });

/** What can be done to one track on the frame that is shown. */
export function trackActions(track: ShownTrack, { video, scene: { frame } }: Viewer, edits: Edits) {
  const { key, state, placed, nextBox } = track;
  const keyframe = keyframeAt(state, frame);

  function save(changed: State, tag?: string) {
    if (changed.keyframes.some(({ outside }) => !outside)) edits.save(key, changed, tag);
    else tell("That is the track’s only drawn box. To delete the track, press Delete.");
  }
  function change(to: Partial<Keyframe>) {
    if (placed) save(withKeyframe(state, frame, { box: placed.box, ...to }));
    else tell("The track has no box on this frame. Press O to bring it here.");
  }

  function toggleOutside() {
    if (keyframe?.outside) return save(withoutKeyframe(state, frame));
    if (!placed) return save(withKeyframe(state, frame, { box: inForce(state, frame).box, drawn: true }));
    const ended = withKeyframe(state, frame, { box: placed.box, outside: true });
    // Outside holds until the next keyframe, which would also hide all that was tracked back from the first.
    const starts = frame < state.keyframes[0]!.frame && nextBox;
    save(starts ? withKeyframe(ended, frame + 1, { box: nextBox }) : ended);
  }

  return {
    save,
    toggleOutside,
    place(box: Box, tag?: string) {
      const inside = clipped(box, video.width!, video.height!);
      if (inside) save(withKeyframe(state, frame, { box: inside, drawn: true }), tag);
    },
    toggleKeyframe: () => (keyframe ? save(withoutKeyframe(state, frame)) : change({ drawn: true })),
    toggleOccluded: () => change({ occluded: !placed?.occluded }),
    setAttribute(name: string, value: string, perFrame: boolean) {
      const withValue = (held: State["attributes"]) =>
        Object.fromEntries(
          Object.entries({ ...held, [name]: value }).filter(([other]) => value || other !== name),
        );
      if (perFrame) change({ attributes: withValue(inForce(state, frame).attributes) });
      else save({ ...state, attributes: withValue(state.attributes) });
    },
    split: () => edits.operate({ kind: "split", track: seenOf(track), frame }),
    remove: () => edits.save(key, null),
  };
}
