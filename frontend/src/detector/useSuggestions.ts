import { useDebouncedValue, useLocalStorage } from "@mantine/hooks";
import { queryOptions, useMutation, useQueries, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { queryClient } from "../api/cache";
import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { ObjectClass, Suggestion } from "../api/types";
import type { Tools } from "../editor/useTools";
import type { Place, Viewer } from "../editor/useViewer";
import { useKeys } from "../keys/useKeys";
import { useRights } from "../session/session";
import type { Box, State } from "../tracks/keyframes";
import { count } from "../ui/format";
import { offerUndo } from "../ui/offerUndo";

/** A frame that is only passed is not worth a run of the detector. */
const SETTLE_MS = 200;
const FRESH_MS = 30_000;
/** As on the server, which cannot know of edits that are still on their way. */
const SAME_OBJECT = 0.5;

export type Suggestions = ReturnType<typeof useSuggestions>;

function suggestionsQuery({ video, frame }: Place) {
  const params = { path: { id: video }, query: { frame, covered: true } };
  return queryOptions({
    queryKey: ["suggestions", video, frame],
    queryFn: () => body(api.GET("/api/v1/videos/{id}/suggestions/", { params })),
    staleTime: FRESH_MS,
  });
}

function overlap([x, y, w, h]: Box, [left, top, width, height]: Box): number {
  const across = Math.max(0, Math.min(x + w, left + width) - Math.max(x, left));
  const shared = across * Math.max(0, Math.min(y + h, top + height) - Math.max(y, top));
  return shared / (w * h + width * height - shared);
}

function asTrack(
  { object_class, box, attributes }: Suggestion,
  frame: number,
  own: ObjectClass | undefined,
): State {
  const changes = (name: string) =>
    own?.attributes?.some((each) => each.name === name && each.per_frame) ?? false;
  const those = (perFrame: boolean) =>
    Object.fromEntries(Object.entries(attributes).filter(([name]) => changes(name) === perFrame));
  const keyframe = { frame, box, outside: false, occluded: false, drawn: false, attributes: those(true) };
  return { object_class, attributes: those(false), follow: false, keyframes: [keyframe] };
}

/** The detector's boxes on an unmarked frame, except those whose object has a box. */
export function useOffer(viewer: Viewer, classes: ObjectClass[]) {
  const { video, scene, playing, stepTo } = viewer;
  const { frame } = scene;
  const { write } = useRights();
  const [hidden, setHidden] = useLocalStorage({
    key: "va:suggestions-hidden",
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const [settled] = useDebouncedValue(viewer.frame, SETTLE_MS);
  const wanted = write && !hidden && scene.ready && !scene.statement;
  const enabled = wanted && !playing && settled === frame;
  const here = suggestionsQuery({ video: video.id, frame });
  const query = useQuery({ ...here, enabled });
  const { version, results = [] } = query.data ?? {};
  const next = enabled && version ? stepTo?.(frame, 1) : undefined;
  useQueries({ queries: (next ? [next] : []).map(suggestionsQuery) });

  const isCovered = ({ key, box }: Suggestion) =>
    scene.tracks.some(
      (track) => track.key === key || (track.placed && overlap(track.placed.box, box as Box) >= SAME_OBJECT),
    );
  const open = (wanted ? results : [])
    .filter((each) => !isCovered(each))
    .map((each) => ({ ...each, own: classes.find(({ id }) => id === each.object_class) }))
    .toSorted((a, b) => a.box[0]! - b.box[0]!);
  return { open, results, version, wanted, hidden, setHidden, query, queryKey: here.queryKey };
}

/** Accepting and dismissing what is on offer, and the keys for that. */
export function useSuggestions(offer: ReturnType<typeof useOffer>, { video, scene }: Viewer, tools: Tools) {
  const { open, results, version, wanted, hidden, setHidden, query, queryKey } = offer;
  const { frame } = scene;
  const { write } = useRights();
  const [chosenKey, choose] = useState("");
  const chosen = open.find(({ key }) => key === chosenKey);
  const meant = chosen ? [chosen] : open;

  const dismissal = useMutation({
    mutationFn: (given: { frame: number; keys: string[]; dismissed: boolean }) =>
      api.POST("/api/v1/videos/{id}/suggestions/dismiss/", { ...byId(video.id), body: given }),
    onSettled: (_reply, _error, { frame }) =>
      queryClient.invalidateQueries(suggestionsQuery({ video: video.id, frame })),
  });
  function dismiss() {
    const keys = meant.map(({ key }) => key);
    if (!keys.length) return;
    queryClient.setQueryData(queryKey, {
      version: version!,
      results: results.filter(({ key }) => !keys.includes(key)),
    });
    dismissal.mutate({ frame, keys, dismissed: true });
    offerUndo(`Dismissed ${count(keys.length, "suggestion")}.`, () =>
      dismissal.mutate({ frame, keys, dismissed: false }),
    );
  }
  function accept() {
    if (!meant.length) return;
    const source = `detector-v${version}`;
    tools.edits.saveAll(
      Object.fromEntries(meant.map((each) => [each.key, { state: asTrack(each, frame, each.own), source }])),
    );
    // Selected, so that it can be corrected at once.
    tools.setKey(chosen?.key ?? "");
  }
  // After the last comes none, which stands for all of them again.
  const chooseNext = () => choose(open[open.findIndex((each) => each === chosen) + 1]?.key ?? "");
  const toggle = () => setHidden(!hidden);
  useKeys(
    "Suggestions",
    write
      ? [
          { keys: ["A"], does: "Accept the chosen one, or all", run: accept },
          { keys: ["X"], does: "Dismiss the chosen one, or all", run: dismiss },
          { keys: ["G"], does: "Choose the next", run: chooseNext },
          { keys: ["H"], does: "Hide or show them", run: toggle },
        ]
      : [],
  );
  return { open, chosen, version, wanted, hidden: write && hidden, query, choose, accept, dismiss, toggle };
}
