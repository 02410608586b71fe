import { TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconFilter } from "@tabler/icons-react";

export function FilterInput(props: { label: string; value: string; onChange: (value: string) => void }) {
  const change = useDebouncedCallback(props.onChange, 250);
  return (
    <TextInput
      size="xs"
      w={220}
      aria-label={props.label}
      placeholder={props.label}
      leftSection={<IconFilter size={14} />}
      defaultValue={props.value}
      onChange={(event) => change(event.target.value.trim())}
    />
  );
}
