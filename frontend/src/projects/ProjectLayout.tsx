import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Navigate, Outlet } from "react-router";

import { queryClient } from "../api/cache";
import { useIdParam } from "../ui/address";
import { Loaded } from "../ui/states";
import { ProjectContext, projectQuery, useProject } from "./project";

const BUSY_POLL_MS = 1500;
const IDLE_POLL_MS = 15_000;
/** The first words of the keys of queries whose replies workers change. */
const WORKED_ON = ["jobs", "videos", "video", "versions", "scans"];

export function ProjectLayout() {
  const id = useIdParam("project");
  const query = useQuery({
    ...projectQuery(id),
    refetchInterval: ({ state }) => (state.data?.pending_jobs ? BUSY_POLL_MS : IDLE_POLL_MS),
  });

  // The project is the only thing polled. Whatever workers change is read again after it: on every
  // poll while they are busy, and once more when they finish.
  const { data } = query;
  const news = data?.pending_jobs ? query.dataUpdatedAt : data;
  useEffect(() => {
    const isWorkedOn = ({ queryKey }: { queryKey: readonly unknown[] }) =>
      WORKED_ON.includes(queryKey[0] as string);
    void queryClient.invalidateQueries(
      { predicate: isWorkedOn },
      { cancelRefetch: typeof news !== "number" },
    );
  }, [news]);

  return (
    <Loaded query={query}>
      {(project) => (
        <ProjectContext key={project.id} value={project}>
          <Outlet />
        </ProjectContext>
      )}
    </Loaded>
  );
}

export function ProjectHome() {
  return <Navigate to={useProject().clip_count ? "concepts" : "videos"} replace />;
}
