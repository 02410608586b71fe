import { useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows } from "../api/paging";
import { useProject } from "../projects/project";

export function useClasses(deleted = false) {
  const { id } = useProject();
  return useQuery({
    queryKey: ["classes", id, deleted],
    queryFn: () =>
      allRows((position) =>
        api.GET("/api/v1/projects/{id}/classes/", {
          params: { path: { id }, query: { deleted, ...position } },
        }),
      ),
    staleTime: 10_000,
  });
}
