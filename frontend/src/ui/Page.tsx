import { Stack, VisuallyHidden } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

interface Props {
  title: string;
  /** Centres a narrow screen. Without it the screen fills the window. */
  width?: number;
  /** It shows a main heading of its own. */
  headed?: boolean;
  children: ReactNode;
}

export function Page({ title, width, headed, children }: Props) {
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
      {!headed && <VisuallyHidden component="h1">{title}</VisuallyHidden>}
      {children}
    </Stack>
  );
}
