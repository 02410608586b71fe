import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { startOver, useSession } from "../session/session";
import { ActionButton } from "../ui/ActionButton";
import { Rename } from "../ui/Rename";
import { Section } from "../ui/Section";
import { Usage } from "./Usage";

export function OrganizationSettings() {
  const { organization } = useSession();
  const remove = useMutation({ mutationFn: () => api.DELETE("/api/v1/organization/"), onSuccess: startOver });
  return (
    <>
      <Rename
        title="Organization name"
        name={organization.name}
        save={(name) => api.PATCH("/api/v1/organization/", { body: { name } })}
        changes={["session"]}
      />
      <Usage />
      <Section
        title="Delete"
        about="Members and clients lose access at once. For a week an owner can restore it, from the menu beside the organization’s name; then all its projects are erased."
        action={
          <ActionButton mutation={remove} variant="light" color="red">
            Delete organization
          </ActionButton>
        }
      />
    </>
  );
}
