import { Modal } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import { ActionButton } from "../ui/ActionButton";
import { CopyField } from "../ui/CopyField";

export function ResetLink({ member, name }: { member: number; name: string }) {
  const make = useMutation({
    mutationFn: () => body(api.POST("/api/v1/members/{id}/reset-link/", byId(member))),
  });
  return (
    <>
      <ActionButton mutation={make} size="compact-sm" variant="subtle">
        Reset password
      </ActionButton>
      {make.data && (
        <Modal opened onClose={make.reset} title={`A new password for ${name}`} size="lg">
          <CopyField
            label="Reset link"
            about="Whoever opens it can take the account, so send it only to them. It works once, within a day."
            value={make.data.link}
          />
        </Modal>
      )}
    </>
  );
}
