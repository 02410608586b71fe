import { useInfiniteQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { paged } from "../api/paging";

/** A new rule has to reach people who are in the middle of labelling. */
const POLL_MS = 60_000;

/** Newest first; the first is in force. */
export function useGuidelines(id: number) {
  return useInfiniteQuery({
    ...paged(["guidelines", id], (position) =>
      api.GET("/api/v1/concepts/{id}/guidelines/", {
        params: { path: { id }, query: { limit: 10, ...position } },
      }),
    ),
    refetchInterval: POLL_MS,
  });
}
