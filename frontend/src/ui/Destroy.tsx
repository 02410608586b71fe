import { Button, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { Form } from "./Form";

interface Props {
  /** The button's words, such as "Delete video". */
  action: string;
  /** What will be lost. */
  children: ReactNode;
  destroy: () => Promise<unknown>;
  changes: string[];
}

/** The one kind of action that asks first, because nothing can undo it. */
export function Destroy({ action, children, destroy, changes }: Props) {
  const [opened, { open, close }] = useDisclosure();
  const mutation = useMutation({ mutationFn: destroy, onSuccess: close, meta: { inline: true, changes } });
  return (
    <>
      <Button size="compact-sm" variant="subtle" color="red" onClick={open}>
        {action}
      </Button>
      <Modal opened={opened} onClose={close} title={`${action}?`}>
        <Form mutation={mutation} onSubmit={() => mutation.mutate()} submit={action} danger>
          <Text size="sm">{children} This cannot be undone.</Text>
        </Form>
      </Modal>
    </>
  );
}
