import { ActionIcon, Box, Button, Group, Textarea, TextInput } from "@mantine/core";
import { IconPlus, IconTrash } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { refresh } from "../api/cache";
import { api } from "../api/client";
import { byId } from "../api/paging";
import type { Guideline, Rule } from "../api/types";
import { Form } from "../ui/Form";
import { useTopic } from "./guidelines";
import { Example } from "./GuidelineText";

interface Props {
  /** The version to start from, which may be an old one. */
  from: Guideline | undefined;
  /** The number of the version in force. */
  current: number;
  onSaved: () => void;
}

export function GuidelineEditor({ from, current, onSaved }: Props) {
  const { id, path } = useTopic();
  // Held from the start, so that a version which arrives during the edit is a conflict and is not lost.
  const [based_on] = useState(current);
  const [rules, setRules] = useState<Rule[]>(from?.rules ?? []);
  const save = useMutation({
    mutationFn: (text: string) =>
      api.POST(path, {
        ...byId(id),
        body: { based_on, text, rules: rules.map((rule) => ({ ...rule, clip: rule.clip?.id ?? null })) },
      }),
    onSuccess: onSaved,
    onError: () => refresh("guidelines"),
    meta: { inline: true, changes: ["guidelines"] },
  });
  return (
    <Form mutation={save} submit="Save as a new version" onSubmit={(field) => save.mutate(field("text"))}>
      <Textarea
        name="text"
        label="What counts, and what does not"
        defaultValue={from?.text}
        rows={6}
        resize="vertical"
        autoFocus
      />
      {rules.map((rule, index) => (
        <Group key={index} gap="xs" wrap="nowrap">
          {rule.clip && (
            <Box w={140}>
              <Example rule={rule} />
            </Box>
          )}
          <TextInput
            flex={1}
            aria-label={`Rule ${index + 1}`}
            value={rule.text}
            required
            onChange={(event) => setRules(rules.with(index, { ...rule, text: event.target.value }))}
          />
          <ActionIcon
            aria-label={`Remove rule ${index + 1}`}
            onClick={() => setRules(rules.toSpliced(index, 1))}
          >
            <IconTrash size={16} />
          </ActionIcon>
        </Group>
      ))}
      <Group>
        <Button
          size="xs"
          variant="default"
          leftSection={<IconPlus size={14} />}
          onClick={() => setRules([...rules, { text: "", clip: null, answer: null }])}
        >
          Add a rule
        </Button>
      </Group>
    </Form>
  );
}
