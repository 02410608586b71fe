import { Button, Modal, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Concept } from "../api/types";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { Form } from "../ui/Form";
import { offerUndo } from "../ui/offerUndo";
import { useRestoreConcept } from "./concept";

type Definition = Pick<Concept, "name" | "description" | "phrases" | "negative_phrases" | "overlap">;

interface Dialog {
  opened: boolean;
  onClose: () => void;
}

const lines = (text: string) => [...new Set(text.split("\n").map((line) => line.trim()))].filter(Boolean);

function ConceptForm({
  initial,
  submit,
  save,
}: {
  initial: Definition;
  submit: string;
  save: (definition: Definition) => Promise<unknown>;
}) {
  const mutation = useMutation({
    mutationFn: save,
    meta: { inline: true, changes: ["concept", "concepts"] },
  });
  return (
    <Form
      mutation={mutation}
      submit={submit}
      onSubmit={(field) =>
        mutation.mutate({
          name: field("name"),
          description: field("description"),
          phrases: lines(field("phrases")),
          negative_phrases: lines(field("negatives")),
          overlap: Number(field("overlap")),
        })
      }
    >
      <TextInput name="name" label="Name" defaultValue={initial.name} required data-autofocus />
      <Textarea
        name="description"
        label="Description"
        description="What counts as yes, for everyone who labels or reviews."
        defaultValue={initial.description}
        rows={2}
      />
      <Textarea
        name="phrases"
        label="Search phrases"
        description="One a line, each a caption of a clip that you want. The draft starts from them; with none, from the name."
        placeholder="an aerial view of a city"
        defaultValue={initial.phrases?.join("\n")}
        rows={3}
      />
      <Textarea
        name="negatives"
        label="Look-alikes"
        description="One a line: what is easily mistaken for it."
        placeholder="a street map"
        defaultValue={initial.negative_phrases?.join("\n")}
        rows={2}
      />
      <NativeSelect
        name="overlap"
        label="People who answer each clip"
        description="With more than one, they answer without seeing each other’s, and disagreements go to review."
        defaultValue={initial.overlap}
        data={["1", "2", "3", "4", "5"]}
      />
    </Form>
  );
}

export function NewConcept({ phrase, ...dialog }: Dialog & { phrase?: string }) {
  const project = useProject();
  const navigate = useNavigate();
  async function create(definition: Definition) {
    const { id } = await body(
      api.POST("/api/v1/projects/{id}/concepts/", { ...byId(project.id), body: definition }),
    );
    await navigate(`/projects/${project.id}/concepts/${id}/search`);
  }
  return (
    <Modal {...dialog} title="New concept" size="lg">
      <ConceptForm
        initial={{ name: phrase ?? "", phrases: phrase ? [phrase] : [] }}
        submit="Create concept"
        save={create}
      />
    </Modal>
  );
}

export function EditConcept({ concept, ...dialog }: Dialog & { concept: Concept }) {
  const { own } = useRights();
  const navigate = useNavigate();
  const restore = useRestoreConcept();
  const remove = useMutation({
    mutationFn: () => api.DELETE("/api/v1/concepts/{id}/", byId(concept.id)),
    onSuccess: () => {
      offerUndo(`Deleted ${concept.name}. Clients get no scores for it.`, () => restore.mutate(concept.id));
      return navigate(`/projects/${concept.project}/concepts`);
    },
  });
  const save = (definition: Definition) =>
    api.PATCH("/api/v1/concepts/{id}/", { ...byId(concept.id), body: definition }).then(dialog.onClose);
  return (
    <Modal {...dialog} title="Edit concept" size="lg">
      <ConceptForm initial={concept} submit="Save" save={save} />
      {own && (
        <Button
          variant="subtle"
          color="red"
          pos="absolute"
          right={16}
          bottom={16}
          loading={remove.isPending}
          onClick={() => remove.mutate()}
        >
          Delete concept
        </Button>
      )}
    </Modal>
  );
}
