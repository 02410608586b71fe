import { useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows } from "../api/paging";

/** Newest first. */
export function useVersions(id: number) {
  return useQuery({
    queryKey: ["versions", id],
    queryFn: () =>
      allRows((query) => api.GET("/api/v1/concepts/{id}/versions/", { params: { path: { id }, query } })),
  });
}
