import { TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { Form } from "./Form";
import { Section } from "./Section";

export function Rename(props: {
  title: string;
  name: string;
  save: (name: string) => Promise<unknown>;
  changes: string[];
}) {
  const rename = useMutation({ mutationFn: props.save, meta: { inline: true, changes: props.changes } });
  return (
    <Section title={props.title}>
      <Form mutation={rename} submit="Rename" onSubmit={(field) => rename.mutate(field("name"))}>
        <TextInput name="name" aria-label={props.title} defaultValue={props.name} maw={400} required />
      </Form>
    </Section>
  );
}
