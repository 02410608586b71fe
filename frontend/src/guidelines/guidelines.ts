import { useInfiniteQuery } from "@tanstack/react-query";
import { use } from "react";

import { api } from "../api/client";
import { paged } from "../api/paging";
import type { Guideline } from "../api/types";
import { ConceptContext } from "../concepts/concept";
import { useProject } from "../projects/project";

/** A new rule has to reach people who are in the middle of labelling. */
const POLL_MS = 60_000;

/** Whose guidelines these are: the concept's inside one, and elsewhere those for the project's boxes. */
export function useTopic() {
  const concept = use(ConceptContext);
  const project = useProject();
  const { id, name } = concept ?? project;
  const kind = concept ? "concepts" : "projects";
  return { id, name, kind, path: `/api/v1/${kind}/{id}/guidelines/` } as const;
}

/** Newest first; the first is in force. */
export function useGuidelines() {
  const { id, kind, path } = useTopic();
  return useInfiniteQuery({
    ...paged<{ results: Guideline[] }>(["guidelines", kind, id], (position) =>
      api.GET(path, { params: { path: { id }, query: { limit: 10, ...position } } }),
    ),
    refetchInterval: POLL_MS,
  });
}
