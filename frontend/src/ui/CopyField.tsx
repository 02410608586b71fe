import { Button, Group, TextInput } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { useRef } from "react";

export function CopyField({ label, about, value }: { label: string; about: string; value: string }) {
  const clipboard = useClipboard();
  const input = useRef<HTMLInputElement>(null);
  // Over plain HTTP a browser has no clipboard API, which leaves the selected text and Ctrl+C.
  const caption = clipboard.error ? "Press Ctrl+C" : clipboard.copied ? "Copied" : "Copy";
  return (
    <Group gap="xs" align="end" wrap="nowrap">
      <TextInput ref={input} readOnly flex={1} label={label} description={about} value={value} />
      <Button
        variant="default"
        leftSection={clipboard.copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
        onClick={() => {
          input.current?.select();
          clipboard.copy(value);
        }}
      >
        {caption}
      </Button>
    </Group>
  );
}
