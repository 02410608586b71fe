import { Center, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

import logo from "../app/logo.svg";
import { SignOnRefusal } from "./SingleSignOn";

/** The frame of the screens that come before the app. */
export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  useDocumentTitle(`${title} · Video Annotator`);
  return (
    <Center component="main" mih="90dvh" p="md">
      <Stack w={380}>
        <Group gap="xs" justify="center">
          <img src={logo} alt="" width={28} />
          <Text fw={600} size="lg">
            Video Annotator
          </Text>
        </Group>
        <Paper withBorder p="lg">
          <Stack gap="sm">
            <Title order={1}>{title}</Title>
            <SignOnRefusal />
            {children}
          </Stack>
        </Paper>
      </Stack>
    </Center>
  );
}
