import { useInfiniteQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { paged } from "../api/paging";

/** Newest first; the first is in force. */
export function useGuidelines(id: number) {
  return useInfiniteQuery(
    paged(["guidelines", id], (position) =>
      api.GET("/api/v1/concepts/{id}/guidelines/", {
        params: { path: { id }, query: { limit: 10, ...position } },
      }),
    ),
  );
}
