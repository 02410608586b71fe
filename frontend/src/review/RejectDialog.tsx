import { Modal, TextInput } from "@mantine/core";

import { Form } from "../ui/Form";

/** Over the enlarged clip. The grid takes the focus back itself. */
export const DIALOG = { zIndex: 300, returnFocus: false };

export function RejectDialog(props: {
  what: string;
  onReject: (comment: string) => void;
  onClose: () => void;
}) {
  return (
    <Modal {...DIALOG} opened onClose={props.onClose} title={`Reject ${props.what}`}>
      <Form
        submit="Reject"
        onSubmit={(field) => {
          props.onReject(field("comment"));
          props.onClose();
        }}
      >
        <TextInput name="comment" label="Comment for the author" maxLength={2000} autoFocus data-autofocus />
      </Form>
    </Modal>
  );
}
