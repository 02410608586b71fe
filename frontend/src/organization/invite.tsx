import { useMutation } from "@tanstack/react-query";

import { api, body } from "../api/client";
import type { Role } from "../api/types";
import { CopyField } from "../ui/CopyField";

export function useInvite() {
  return useMutation({
    mutationFn: (invitation: { role: Role; email?: string }) =>
      body(api.POST("/api/v1/invitations/", { body: invitation })),
    meta: { changes: ["invitations"] },
  });
}

export function InvitationLink({ link }: { link: string | null | undefined }) {
  if (!link) return null;
  const local = ["localhost", "127.0.0.1"].includes(new URL(link).hostname);
  const reach = local
    ? " It opens only on this computer; start the server with --host for a colleague’s."
    : "";
  return (
    <CopyField
      label="Invitation link"
      about={`Send it to one person. It is shown only now.${reach}`}
      value={link}
    />
  );
}
