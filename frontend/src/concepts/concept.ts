import { queryOptions, useMutation } from "@tanstack/react-query";
import { createContext, use } from "react";

import { api } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { Concept } from "../api/types";

export const ConceptContext = createContext<Concept | null>(null);

export function useConcept(): Concept {
  return use(ConceptContext)!;
}

export function conceptsQuery(id: number, deleted = false) {
  return queryOptions({
    queryKey: ["concepts", id, deleted],
    queryFn: () =>
      allRows((position) =>
        api.GET("/api/v1/projects/{id}/concepts/", {
          params: { path: { id }, query: { deleted, ...position } },
        }),
      ),
  });
}

export function useRestoreConcept() {
  return useMutation({
    mutationFn: (id: number) => api.POST("/api/v1/concepts/{id}/restore/", byId(id)),
    meta: { changes: ["concepts"] },
  });
}
