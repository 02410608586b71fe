import { Box, Group, Radio, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Answer, Clip, Label } from "../api/types";
import { ClipPicture } from "../clips/ClipPicture";
import { useConcept } from "../concepts/concept";
import { Form } from "../ui/Form";
import { changeListed } from "./listed";

async function showLatest(label: Label): Promise<void> {
  const { results } = await body(
    api.GET("/api/v1/labels/{id}/revisions/", { params: { path: { id: label.id }, query: { limit: 1 } } }),
  );
  const { id: revision, author, sign_off, content } = results[0]!;
  const latest = { ...label, revision, author, sign_off, answer: (content as { answer: Answer }).answer };
  changeListed((item) => (item.label?.id === label.id ? { ...item, label: latest, doubt: null } : item));
}

export function RuleForm({ clip, label, onDone }: { clip: Clip; label: Label; onDone: () => void }) {
  const { id } = useConcept();
  const make = useMutation({
    mutationFn: async (rule: { text: string; answer: Answer }) => {
      await api.POST("/api/v1/concepts/{id}/rules/", { ...byId(id), body: { ...rule, clip: clip.id } });
      await showLatest(label);
    },
    onSuccess: onDone,
    meta: { inline: true, changes: ["guidelines", "concept", "history"] },
  });
  return (
    <Form
      mutation={make}
      submit="Add to the guidelines"
      onSubmit={(field) => make.mutate({ text: field("text"), answer: field("answer") as Answer })}
    >
      <Box bdrs={6} style={{ overflow: "hidden" }}>
        <ClipPicture clip={clip} motion="playing" />
      </Box>
      <TextInput
        name="text"
        label="Rule"
        description="The clip becomes its example."
        maxLength={2000}
        required
        autoFocus
        data-autofocus
      />
      <Radio.Group
        name="answer"
        label="The answer for such clips"
        description="This clip’s label is approved if it agrees, and corrected if not."
        defaultValue={label.answer === "yes" ? "yes" : "no"}
      >
        <Group mt={6}>
          <Radio value="yes" label="Yes" />
          <Radio value="no" label="No" />
        </Group>
      </Radio.Group>
    </Form>
  );
}
