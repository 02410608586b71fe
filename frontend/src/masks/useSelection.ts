import { useState } from "react";
import { useSearchParams } from "react-router";

import { cycle } from "../editor/useTools";
import type { Scene, ShownTrack } from "../tracks/useScene";
import type { ShownMask } from "./useMasks";

export type Selection = ReturnType<typeof useSelection>;

/** A mask, or a track that has none here. A track stays selected from frame to frame, and so do its masks. */
export function useSelection(scene: Scene, masks: ShownMask[]) {
  const [params] = useSearchParams();
  const [keys, setKeys] = useState({ mask: params.get("mask") ?? "", track: params.get("track") ?? "" });
  const tracks = scene.tracks.filter(({ placed, saved }) => placed && saved);
  const maskOf = (track: ShownTrack) => masks.find(({ draft }) => draft.track === track.saved!.id);
  const trackOf = (mask: ShownMask) => tracks.find(({ saved }) => saved!.id === mask.draft.track);

  const named = tracks.find(({ key }) => key === keys.track);
  const mask = masks.find(({ key }) => key === keys.mask) ?? (named && maskOf(named));
  const track = mask ? trackOf(mask) : named;
  const bare = tracks.filter((each) => !maskOf(each));
  const all = [...masks, ...bare];

  function select(to: ShownMask | ShownTrack | undefined) {
    if (to && "draft" in to) setKeys({ mask: to.key, track: trackOf(to)?.key ?? "" });
    else setKeys({ mask: "", track: to?.key ?? "" });
  }
  return {
    ...{ keys, mask, track, tracks, bare, all, select, setKeys },
    cycle: (by: number) => select(cycle(all, mask ?? track, by)),
  };
}
