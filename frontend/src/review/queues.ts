import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { useConcept } from "../concepts/concept";
import { useSession } from "../session/session";

/** How many labels wait for this person: others' unsigned ones, or their own rejected ones. */
export function useWaiting(status: "unsigned" | "rejected"): number | undefined {
  const { id, counts } = useConcept();
  const { user } = useSession();
  const whose = status === "unsigned" ? { not_author: user.id } : { author: user.id };
  const { data } = useQuery({
    queryKey: ["waiting", id, status, counts[status]],
    queryFn: () =>
      body(
        api.GET("/api/v1/concepts/{id}/labels/", {
          params: { path: { id }, query: { status, ...whose, order: "newest", limit: 1 } },
        }),
      ),
    enabled: counts[status] > 0,
    placeholderData: keepPreviousData,
  });
  return counts[status] && data?.count;
}
