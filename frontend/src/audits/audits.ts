import { useInfiniteQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { paged } from "../api/paging";
import type { Audit } from "../api/types";

/** Newest first. */
export function useAudits(id: number) {
  return useInfiniteQuery(
    paged(["audits", id], (position) =>
      api.GET("/api/v1/concepts/{id}/audits/", {
        params: { path: { id }, query: { limit: 20, ...position } },
      }),
    ),
  );
}

export function scopeOf({ size, clips, new_only }: Audit): string {
  return `${size} of ${clips.toLocaleString()} ${new_only ? "new clips" : "clips"}`;
}
