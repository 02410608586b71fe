import { useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows } from "../api/paging";
import type { AnyVersion, Interval, Version } from "../api/types";
import { moment, nameOf } from "../ui/format";

const BUSY_POLL_MS = 1000;
/** An automatic version, or a colleague, can change what is live at any time. */
const IDLE_POLL_MS = 15_000;

export function pollAfter(versions: AnyVersion[] | undefined): number {
  return versions?.some((each) => each.status === "training" || each.going_live)
    ? BUSY_POLL_MS
    : IDLE_POLL_MS;
}

/** Newest first. */
export function useVersions(id: number) {
  return useQuery({
    queryKey: ["versions", id],
    queryFn: () =>
      allRows((query) => api.GET("/api/v1/concepts/{id}/versions/", { params: { path: { id }, query } })),
    refetchInterval: ({ state }) => pollAfter(state.data),
  });
}

export function labelsOf({ positives, negatives, solo }: Version): string {
  return `${positives} yes, ${negatives} no, ${solo ? "solo" : "signed off"}`;
}

export function originOf({ created_at, created_by }: AnyVersion): string {
  return `${moment(created_at)}${created_by ? ` by ${nameOf(created_by)}` : ", automatically"}`;
}

export function averagePrecision({ quality }: Version): Interval | null {
  return quality && { ...quality, value: quality.average_precision };
}
