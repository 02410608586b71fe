import {
  ActionIcon,
  Button,
  Checkbox,
  ColorInput,
  Group,
  NumberInput,
  TagsInput,
  TextInput,
} from "@mantine/core";
import { IconPlus, IconTrash } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { Attribute, ObjectClass } from "../api/types";
import { useProject } from "../projects/project";
import { Form } from "../ui/Form";

/** Makes a class, or changes the one given. */
export function ClassForm({ held, onSaved }: { held?: ObjectClass; onSaved: () => void }) {
  const project = useProject();
  const [attributes, setAttributes] = useState<Attribute[]>(held?.attributes ?? []);
  const save = useMutation({
    mutationFn(field: (name: string) => string) {
      const body = {
        name: field("name"),
        color: field("color") || undefined,
        speed_limit: Number(field("speed_limit")) || null,
        attributes,
      };
      return held
        ? api.PATCH("/api/v1/classes/{id}/", { ...byId(held.id), body })
        : api.POST("/api/v1/projects/{id}/classes/", { ...byId(project.id), body });
    },
    onSuccess: onSaved,
    meta: { inline: true, changes: ["classes", "guidelines"] },
  });
  return (
    <Form mutation={save} submit={held ? "Save" : "Create class"} onSubmit={save.mutate}>
      <TextInput name="name" label="Name" defaultValue={held?.name} maxLength={200} required data-autofocus />
      <Group gap="xs" grow>
        <ColorInput name="color" label="Colour" placeholder="Chosen for you" defaultValue={held?.color} />
        <NumberInput
          name="speed_limit"
          label="Top speed, pixels a second"
          placeholder="Learned from tracks"
          allowNegative={false}
          defaultValue={held?.speed_limit ?? undefined}
        />
      </Group>
      {attributes.map((attribute, index) => {
        const change = (to: Partial<Attribute>) =>
          setAttributes(attributes.with(index, { ...attribute, ...to }));
        return (
          <Group key={index} gap="xs" wrap="nowrap" role="group" aria-label={`Attribute ${index + 1}`}>
            <TextInput
              size="xs"
              w={120}
              aria-label="Attribute"
              placeholder="Attribute"
              required
              value={attribute.name}
              onChange={({ target }) => change({ name: target.value })}
            />
            <TagsInput
              size="xs"
              flex={1}
              aria-label="Values"
              placeholder={attribute.values.length ? "" : "Values; none for any text"}
              value={attribute.values}
              onChange={(values) => change({ values })}
            />
            <Checkbox
              size="xs"
              label="Per frame"
              checked={attribute.per_frame}
              onChange={({ target }) => change({ per_frame: target.checked })}
            />
            <ActionIcon aria-label="Remove" onClick={() => setAttributes(attributes.toSpliced(index, 1))}>
              <IconTrash size={16} />
            </ActionIcon>
          </Group>
        );
      })}
      <Group>
        <Button
          size="xs"
          variant="default"
          leftSection={<IconPlus size={14} />}
          onClick={() => setAttributes([...attributes, { name: "", values: [], per_frame: false }])}
        >
          Add an attribute
        </Button>
      </Group>
    </Form>
  );
}
