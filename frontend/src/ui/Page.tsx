import { Stack } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

/** A screen's frame. `width` centres a narrow one; without it the screen fills the window. */
export function Page({ title, width, children }: { title: string; width?: number; children: ReactNode }) {
  useDocumentTitle(`${title} · Video Annotator`);
  return (
    <Stack
      gap="sm"
      p="var(--gutter)"
      mx="auto"
      w="100%"
      maw={width}
      miw={0}
      mih="calc(100dvh - var(--header-height))"
    >
      {children}
    </Stack>
  );
}
