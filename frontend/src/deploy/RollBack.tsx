import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { Version } from "../api/types";
import { useMonitor } from "../monitor/monitor";
import { ActionButton } from "../ui/ActionButton";

interface Props {
  of: "concepts/{id}" | "projects/{id}/detector";
  id: number;
  live: number;
  previous: number | null | undefined;
}

export function RollBack({ of, id, live, previous }: Props) {
  const rollBack = useMutation({
    mutationFn: () => api.POST(`/api/v1/${of}/rollback/`, { ...byId(id), body: { live } }),
    meta: { changes: ["versions", "project", "detector", "suggestions"] },
  });
  return previous && <ActionButton mutation={rollBack}>Roll back to version {previous}</ActionButton>;
}

export function RollBackConcept({ live }: { live: Version }) {
  const previous = useMonitor(live).data?.previous;
  return <RollBack of="concepts/{id}" id={live.concept} live={live.number} previous={previous} />;
}
