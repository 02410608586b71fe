import { Group, Progress, SimpleGrid, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { bytes } from "../ui/format";
import { Section } from "../ui/Section";
import { Loaded } from "../ui/states";

const number = (value: number) => value.toLocaleString(undefined, { maximumFractionDigits: 2 });

const METERS = {
  bytes: { title: "Stored footage", show: bytes },
  hours: { title: "Hours of video", show: number },
  clips: { title: "Clips", show: number },
  cameras: { title: "Cameras", show: number },
};

function Meter({ name, used, limit }: { name: keyof typeof METERS; used: number; limit: number | null }) {
  const { title, show } = METERS[name];
  const full = limit !== null && used >= limit;
  return (
    <Stack gap={4} role="group" aria-label={title}>
      <Group justify="space-between" gap="xs">
        <Text size="sm" fw={500}>
          {title}
        </Text>
        <Text size="sm" c={full ? "var(--mantine-color-error)" : "dimmed"}>
          {limit === null ? `${show(used)} · no limit` : `${show(used)} of ${show(limit)}`}
          {full && " · full"}
        </Text>
      </Group>
      {limit !== null && (
        <Progress
          value={full ? 100 : (100 * used) / limit}
          color={full ? "red" : undefined}
          aria-label={`${title} used`}
        />
      )}
    </Stack>
  );
}

export function Usage() {
  const usage = useQuery({
    queryKey: ["usage"],
    queryFn: () => body(api.GET("/api/v1/organization/usage/")),
    staleTime: 0,
  });
  return (
    <Section
      title="Usage"
      about="The server’s operator sets the limits. What you delete stops counting at once."
    >
      <Loaded query={usage}>
        {({ results }) => (
          <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="xl" verticalSpacing="md">
            {results.map((meter) => (
              <Meter key={meter.name} {...meter} />
            ))}
          </SimpleGrid>
        )}
      </Loaded>
    </Section>
  );
}
