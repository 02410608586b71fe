import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { Version } from "../api/types";
import { useMonitor } from "../monitor/monitor";
import { ActionButton } from "../ui/ActionButton";

export function RollBack({ live }: { live: Version }) {
  const previous = useMonitor(live).data?.previous;
  const rollBack = useMutation({
    mutationFn: () =>
      api.POST("/api/v1/concepts/{id}/rollback/", { ...byId(live.concept), body: { live: live.number } }),
    meta: { changes: ["versions", "project"] },
  });
  return previous && <ActionButton mutation={rollBack}>Roll back to version {previous}</ActionButton>;
}
