import { Group, Progress, Stack, Text, Tooltip } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Concept } from "../api/types";
import { percent, range } from "../ui/format";

/** Cross-validation trains several models, so it waits for a pause in the answers. */
const PAUSE_MS = 1500;

function Gauge(props: { name: string; about: string; value: number | undefined; children: ReactNode }) {
  return (
    <Tooltip label={props.about} position="right" events={{ hover: true, focus: true, touch: true }}>
      <Stack gap={4} tabIndex={0} role="group" aria-label={props.name}>
        <Group justify="space-between">
          <Text size="sm">{props.name}</Text>
          <Text size="sm" fw={600}>
            {props.value === undefined ? "–" : percent(props.value)}
          </Text>
        </Group>
        <Progress size="sm" value={100 * (props.value ?? 0)} aria-hidden />
        <Text size="xs" c="dimmed">
          {props.children}
        </Text>
      </Stack>
    </Tooltip>
  );
}

export function DraftQuality({ concept }: { concept: Concept }) {
  const [labels] = useDebouncedValue(`${concept.counts.yes}:${concept.counts.no}`, PAUSE_MS);
  const { data, error } = useQuery({
    queryKey: ["quality", concept.id, labels],
    queryFn: () => body(api.GET("/api/v1/concepts/{id}/quality/", byId(concept.id))),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
  });
  const { quality, diversity } = data ?? {};
  const pending = error?.message ?? "Measuring…";
  return (
    <>
      <Gauge
        name="Quality"
        value={quality?.average_precision}
        about="Average precision on your labels, each scored by a model that saw nothing from the same video or neighbouring footage. Feeds choose which clips get labels, so this is no estimate for the whole catalog."
      >
        {!data && pending}
        {data && !quality && "Too few labels. Give more yes and no answers, in several videos."}
        {quality && `Likely ${range(quality)}`}
      </Gauge>
      <Gauge
        name="Diversity"
        value={diversity?.score}
        about="How well your yes and no answers cover the catalog's clusters of similar clips. The Random feed and new searches raise it."
      >
        {diversity
          ? `Yes covers ${percent(diversity.positive)}, no covers ${percent(diversity.negative)}`
          : pending}
      </Gauge>
    </>
  );
}
