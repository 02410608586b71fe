import { Button, Group, NativeSelect, Table, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { Role } from "../api/types";
import { ROLES, useSession } from "../session/session";
import { Form } from "../ui/Form";
import { moment } from "../ui/format";
import { Section } from "../ui/Section";
import { Fault, Hint, Loaded } from "../ui/states";
import { InvitationLink, useInvite } from "./invite";

export function Invitations() {
  const [role, setRole] = useState<Role>("reviewer");
  const { mail } = useSession();
  const invite = useInvite();
  const invitations = useQuery({
    queryKey: ["invitations"],
    queryFn: () => allRows((query) => api.GET("/api/v1/invitations/", { params: { query } })),
  });
  const withdraw = useMutation({
    mutationFn: (id: number) => api.DELETE("/api/v1/invitations/{id}/", byId(id)),
    onSuccess: (_reply, id) => id === invite.data?.id && invite.reset(),
    meta: { changes: ["invitations"] },
  });
  return (
    <Section
      title="Invitations"
      about={`An invitation is a link that one person can use, within a week. ${mail ? "Give an address to have it mailed." : "This server sends no mail, so pass it on yourself."}`}
    >
      <Form submit="Invite" onSubmit={(field) => invite.mutate({ role, email: field("email") || undefined })}>
        <Group gap="xs">
          {mail && (
            <TextInput name="email" type="email" aria-label="Email" placeholder="Email (optional)" w={240} />
          )}
          <NativeSelect
            aria-label="Role"
            data={Object.keys(ROLES)}
            value={role}
            onChange={(event) => setRole(event.target.value as Role)}
          />
          <Hint>{ROLES[role]}</Hint>
        </Group>
      </Form>
      {invite.data?.email &&
        (invite.data.mailed ? (
          <Hint>Mailed to {invite.data.email}.</Hint>
        ) : (
          <Fault>The mail server did not take it. Pass this link on yourself.</Fault>
        ))}
      <InvitationLink link={invite.data?.link} />
      <Loaded query={invitations}>
        {(rows) => (
          <Table>
            <Table.Tbody>
              {rows.map(({ id, role, email, expires_at }) => (
                <Table.Tr key={id}>
                  <Table.Td>{email ?? "Whoever has the link"}</Table.Td>
                  <Table.Td>{role}</Table.Td>
                  <Table.Td c="dimmed">Open until {moment(expires_at)}</Table.Td>
                  <Table.Td ta="right">
                    <Button
                      size="compact-sm"
                      variant="subtle"
                      color="red"
                      onClick={() => withdraw.mutate(id)}
                    >
                      Withdraw
                    </Button>
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Loaded>
    </Section>
  );
}
