import { NativeSelect, Table } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Role } from "../api/types";
import { ROLES } from "../session/session";
import { nameOf } from "../ui/format";
import { Section } from "../ui/Section";
import { Loaded } from "../ui/states";
import { useProject } from "./project";

const OVERRIDES = Object.keys(ROLES).map((role) => ({
  value: role,
  label: role === "guest" ? "no access" : role,
}));

export function ProjectRoles() {
  const { id } = useProject();
  const members = useQuery({
    queryKey: ["members", id],
    queryFn: () => body(api.GET("/api/v1/projects/{id}/members/", byId(id))),
  });
  const setRole = useMutation({
    mutationFn: ({ member_id, role }: { member_id: number; role: Role | null }) =>
      api.PATCH("/api/v1/projects/{id}/members/{member_id}/", {
        params: { path: { id, member_id } },
        body: { role },
      }),
    meta: { changes: ["members", "project"] },
  });
  return (
    <Section title="Roles in this project" about="The organization’s owners own every project.">
      <Loaded query={members}>
        {(rows) => (
          <Table>
            <Table.Tbody>
              {rows.map((member) => (
                <Table.Tr key={member.id}>
                  <Table.Td fw={500}>{member.user.name}</Table.Td>
                  <Table.Td c="dimmed">{member.user.email}</Table.Td>
                  <Table.Td w={270}>
                    <NativeSelect
                      size="xs"
                      aria-label={`Role of ${nameOf(member.user)}`}
                      disabled={member.organization_role === "owner"}
                      data={[
                        { value: "", label: `${member.organization_role}, as in the organization` },
                        ...OVERRIDES,
                      ]}
                      value={member.role ?? ""}
                      onChange={(event) =>
                        setRole.mutate({
                          member_id: member.id,
                          role: (event.target.value || null) as Role | null,
                        })
                      }
                    />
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
