import { useDebouncedValue } from "@mantine/hooks";
import { queryOptions, useQueries, useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { Place, Viewer } from "../editor/useViewer";

/** A frame that is left sooner was only passed. */
const SETTLE_MS = 400;
const FRESH_MS = 60_000;

let last: Promise<unknown> = Promise.resolve();

/** One request at a time, so that a frame which the person has left meanwhile is never prepared. */
function preparedQuery({ video, frame }: Place, wait: boolean) {
  const ask = () => api.POST("/api/v1/videos/{id}/masks/prepare/", { ...byId(video), body: { frame, wait } });
  return queryOptions({
    queryKey: ["prepared", video, frame, wait],
    queryFn: ({ signal }) => {
      const turn = last.then(async () => signal.aborted || (await ask()).response.ok);
      last = turn.catch(() => null);
      return turn;
    },
    staleTime: FRESH_MS,
    refetchOnWindowFocus: false,
  });
}

/** Lets the model see the frame on show, and then those that come next, ahead of the first click. */
export function usePrepared({ video, scene, frame, playing }: Viewer, next: Place[], wanted: boolean) {
  const [settled] = useDebouncedValue(frame, SETTLE_MS);
  const enabled = wanted && !playing && settled === scene.frame;
  const query = useQuery({ ...preparedQuery({ video: video.id, frame: scene.frame }, true), enabled });
  useQueries({ queries: query.isSuccess ? next.map((place) => preparedQuery(place, false)) : [] });
  return query;
}
