import { useQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Version } from "../api/types";

const POLL_MS = 15_000;

export function useMonitor(live: Version) {
  return useQuery({
    queryKey: ["versions", live.concept, "monitor", live.id],
    queryFn: () => body(api.GET("/api/v1/concepts/{id}/monitor/", byId(live.concept))),
    refetchInterval: POLL_MS,
  });
}
