import { Button, Group, NumberInput, Progress } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";

import { refresh } from "../api/cache";
import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Sampling } from "../api/types";
import { useProject } from "../projects/project";
import { Fault } from "../ui/states";

const POLL_MS = 700;

export function useSampling() {
  const { id } = useProject();
  const query = useQuery({
    queryKey: ["sampling", id],
    queryFn: () => body(api.GET("/api/v1/projects/{id}/sampling/", byId(id))),
    refetchInterval: ({ state }) => (typeof state.data?.progress === "number" ? POLL_MS : false),
  });
  const sampledAt = query.data?.sampled_at;
  useEffect(() => void refresh("samples", "kept"), [sampledAt]);
  return query;
}

export function SamplingForm({ sampling }: { sampling: Sampling }) {
  const { id } = useProject();
  const [interval, setIntervalS] = useState<string | number>(sampling.interval_s);
  const [budget, setBudget] = useState<string | number>(sampling.budget);
  const start = useMutation({
    async mutationFn() {
      const settings = { interval_s: Number(interval), budget: Number(budget) };
      await api.PATCH("/api/v1/projects/{id}/sampling/", { ...byId(id), body: settings });
      await api.POST("/api/v1/projects/{id}/sampling/start/", byId(id));
    },
    meta: { changes: ["sampling", "project"] },
  });
  const running = sampling.progress !== null;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        start.mutate();
      }}
    >
      <Group gap="xs" align="end">
        <NumberInput
          size="xs"
          w={130}
          label="Interval in seconds"
          min={0.25}
          value={interval}
          onChange={setIntervalS}
        />
        <NumberInput
          size="xs"
          w={130}
          label="Budget in frames"
          min={1}
          allowDecimal={false}
          value={budget}
          onChange={setBudget}
        />
        <Button type="submit" size="xs" loading={running || start.isPending}>
          {sampling.sampled_at ? "Sample again" : "Sample"}
        </Button>
        {running && (
          <Progress
            flex={1}
            mb={10}
            value={100 * sampling.progress!}
            animated
            aria-label="Sampling progress"
          />
        )}
        {sampling.error && <Fault>Sampling failed. {sampling.error}</Fault>}
      </Group>
    </form>
  );
}
