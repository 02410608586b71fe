import { NativeSelect, Table } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { Role } from "../api/types";
import { ROLES, useRights } from "../session/session";
import { Destroy } from "../ui/Destroy";
import { nameOf } from "../ui/format";
import { Section } from "../ui/Section";
import { Loaded } from "../ui/states";
import { Invitations } from "./Invitations";
import { membersQuery } from "./members";
import { ResetLink } from "./ResetLink";

const CHANGES = ["members", "session"];

export function MembersPage() {
  const { own } = useRights();
  const members = useQuery(membersQuery);
  const setRole = useMutation({
    mutationFn: ({ id, role }: { id: number; role: Role }) =>
      api.PATCH("/api/v1/members/{id}/", { ...byId(id), body: { role } }),
    meta: { changes: CHANGES },
  });
  return (
    <>
      <Section title="Members">
        <Loaded query={members}>
          {(rows) => (
            <Table>
              <Table.Tbody>
                {rows.map(({ id, user, role }) => (
                  <Table.Tr key={id}>
                    <Table.Td fw={500}>{user.name}</Table.Td>
                    <Table.Td c="dimmed">{user.email}</Table.Td>
                    <Table.Td w={140}>
                      {own ? (
                        <NativeSelect
                          size="xs"
                          aria-label={`Role of ${nameOf(user)}`}
                          data={Object.keys(ROLES)}
                          value={role}
                          onChange={(event) => setRole.mutate({ id, role: event.target.value as Role })}
                        />
                      ) : (
                        role
                      )}
                    </Table.Td>
                    {own && (
                      <Table.Td ta="right" w={300}>
                        <ResetLink member={id} name={nameOf(user)} />
                        <Destroy
                          action="Remove member"
                          destroy={() => api.DELETE("/api/v1/members/{id}/", byId(id))}
                          changes={CHANGES}
                        >
                          {nameOf(user)} loses access, and their tokens stop working. Their labels stay.
                        </Destroy>
                      </Table.Td>
                    )}
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          )}
        </Loaded>
      </Section>
      {own && <Invitations />}
    </>
  );
}
