import { Group, Paper, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

export function Section(props: {
  title: string;
  badge?: ReactNode;
  about?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <Paper component="section" aria-label={props.title} withBorder p="md">
      <Stack gap="sm">
        <Group justify="space-between" align="start" wrap="nowrap">
          <div>
            <Group gap="xs">
              <Title order={2}>{props.title}</Title>
              {props.badge}
            </Group>
            {props.about && (
              <Text size="sm" c="dimmed" maw={720}>
                {props.about}
              </Text>
            )}
          </div>
          <Group gap="xs" wrap="nowrap" flex="none">
            {props.action}
          </Group>
        </Group>
        {props.children}
      </Stack>
    </Paper>
  );
}
