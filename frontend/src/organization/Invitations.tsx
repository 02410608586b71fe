import { Button, Group, NativeSelect, Table, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { Role } from "../api/types";
import { ROLES } from "../session/session";
import { moment } from "../ui/format";
import { Section } from "../ui/Section";
import { Loaded } from "../ui/states";
import { InvitationLink, useInvite } from "./invite";

export function Invitations() {
  const [role, setRole] = useState<Role>("reviewer");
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
    <Section title="Invitations" about="An invitation is a link that one person can use. No email is sent.">
      <Group gap="xs">
        <NativeSelect
          aria-label="Role"
          data={Object.keys(ROLES)}
          value={role}
          onChange={(event) => setRole(event.target.value as Role)}
        />
        <Button loading={invite.isPending} onClick={() => invite.mutate(role)}>
          Create link
        </Button>
        <Text size="sm" c="dimmed">
          {ROLES[role]}
        </Text>
      </Group>
      <InvitationLink link={invite.data?.link} />
      <Loaded query={invitations}>
        {(rows) => (
          <Table>
            <Table.Tbody>
              {rows.map(({ id, role, expires_at }) => (
                <Table.Tr key={id}>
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
