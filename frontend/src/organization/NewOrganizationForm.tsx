import { Modal, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { startOver } from "../session/session";
import { Form } from "../ui/Form";

export function NewOrganizationForm() {
  const create = useMutation({
    mutationFn: (name: string) => api.POST("/api/v1/organizations/", { body: { name } }),
    onSuccess: startOver,
    meta: { inline: true },
  });
  return (
    <Form mutation={create} submit="Create organization" onSubmit={(field) => create.mutate(field("name"))}>
      <TextInput name="name" label="Name" required data-autofocus />
    </Form>
  );
}

export function NewOrganization(props: { opened: boolean; onClose: () => void }) {
  return (
    <Modal {...props} title="New organization">
      <NewOrganizationForm />
    </Modal>
  );
}
