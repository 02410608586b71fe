import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { Interval } from "../api/types";
import { estimate } from "./format";

export function Figures({ children }: { children: ReactNode }) {
  return (
    <Group gap="sm" align="start" style={{ columnGap: 48 }}>
      {children}
    </Group>
  );
}

export function Figure({ name, value }: { name: string; value: ReactNode }) {
  return (
    <div role="group" aria-label={name}>
      <Text size="xs" c="dimmed">
        {name}
      </Text>
      <Text size="xl" fw={600} lh={1.3}>
        {value}
      </Text>
    </div>
  );
}

export function Estimate({ name, interval }: { name: string; interval: Interval | null }) {
  return <Figure name={name} value={estimate(interval)} />;
}
