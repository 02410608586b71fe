import { Button, Group } from "@mantine/core";

import { Section } from "./Section";

export function Restorable(props: {
  title: string;
  about?: string;
  rows: { id: number; name: string }[] | undefined;
  onRestore: (id: number) => void;
}) {
  if (!props.rows?.length) return null;
  return (
    <Section title={props.title} about={props.about}>
      <Group gap="xs">
        {props.rows.map(({ id, name }) => (
          <Button key={id} size="xs" variant="default" onClick={() => props.onRestore(id)}>
            Restore {name}
          </Button>
        ))}
      </Group>
    </Section>
  );
}
