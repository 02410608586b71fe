import { queryOptions, useMutation } from "@tanstack/react-query";
import { createContext, use } from "react";

import { api, body } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { Project, ProjectChange } from "../api/types";

export function projectsQuery(deleted = false) {
  return queryOptions({
    queryKey: ["projects", deleted],
    queryFn: () =>
      allRows((position) => api.GET("/api/v1/projects/", { params: { query: { deleted, ...position } } })),
  });
}

export function projectQuery(id: number) {
  return queryOptions({
    queryKey: ["project", id],
    queryFn: () => body(api.GET("/api/v1/projects/{id}/", byId(id))),
  });
}

export const ProjectContext = createContext<Project | null>(null);

export function useProject(): Project {
  return use(ProjectContext)!;
}

export function useChangeProject() {
  const { id } = useProject();
  return useMutation({
    mutationFn: (change: ProjectChange) => api.PATCH("/api/v1/projects/{id}/", { ...byId(id), body: change }),
    meta: { changes: ["project"] },
  });
}

export function useRestoreProject() {
  return useMutation({
    mutationFn: (id: number) => api.POST("/api/v1/projects/{id}/restore/", byId(id)),
    meta: { changes: ["projects"] },
  });
}

export const overviewQuery = queryOptions({
  queryKey: ["overview"],
  queryFn: () => allRows((query) => api.GET("/api/v1/overview/", { params: { query } })),
});
