import { Group, NativeSelect, Table, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { Role } from "../api/types";
import { projectsQuery } from "../projects/project";
import { rolesUpTo, useSession } from "../session/session";
import { CopyField } from "../ui/CopyField";
import { Destroy } from "../ui/Destroy";
import { Form } from "../ui/Form";
import { moment, nameOf } from "../ui/format";
import { Section } from "../ui/Section";
import { Loaded } from "../ui/states";
import { useCreateToken } from "./tokens";

const LIFETIMES = [
  { value: "", label: "Never" },
  { value: "30", label: "In 30 days" },
  { value: "365", label: "In a year" },
];

function inDays(days: number): string | null {
  return days ? new Date(Date.now() + days * 86_400_000).toISOString() : null;
}

export function TokensPage() {
  const { role } = useSession();
  const create = useCreateToken();
  const projects = useQuery(projectsQuery()).data ?? [];
  const tokens = useQuery({
    queryKey: ["tokens"],
    queryFn: () => allRows((query) => api.GET("/api/v1/tokens/", { params: { query } })),
  });
  const roles = rolesUpTo(role === "guest" ? "viewer" : role).slice(1);
  return (
    <>
      <Section
        title="New token"
        about="A token lets a program act for you, within the role you give it. A viewer token is enough to read scores."
      >
        <Form
          mutation={create}
          submit="Create token"
          onSubmit={(field) =>
            create.mutate({
              name: field("name"),
              role: field("role") as Role,
              project: Number(field("project")) || null,
              expires_at: inDays(Number(field("days"))),
            })
          }
        >
          <Group gap="xs" grow>
            <TextInput name="name" label="Name" placeholder="What will use it" required />
            <NativeSelect name="role" label="Role" data={roles} />
            <NativeSelect
              name="project"
              label="Project"
              data={[
                { value: "", label: "Every project" },
                ...projects.map(({ id, name }) => ({ value: String(id), label: name })),
              ]}
            />
            <NativeSelect name="days" label="Expires" data={LIFETIMES} />
          </Group>
        </Form>
        {create.data?.secret && (
          <CopyField label="Token" about="It is shown only now." value={create.data.secret} />
        )}
      </Section>
      <Section title="Tokens">
        <Loaded query={tokens}>
          {(rows) =>
            rows.length ? (
              <Table>
                <Table.Tbody>
                  {rows.map((token) => (
                    <Table.Tr key={token.id}>
                      <Table.Td fw={500}>{token.name}</Table.Td>
                      <Table.Td>
                        {token.role}
                        {token.project &&
                          ` in ${projects.find(({ id }) => id === token.project)?.name ?? "one project"}`}
                      </Table.Td>
                      <Table.Td c="dimmed">{nameOf(token.user)}</Table.Td>
                      <Table.Td c="dimmed">
                        {token.expires_at ? `Expires ${moment(token.expires_at)}` : "Never expires"}
                      </Table.Td>
                      <Table.Td ta="right">
                        <Destroy
                          action="Revoke token"
                          destroy={() => api.DELETE("/api/v1/tokens/{id}/", byId(token.id))}
                          changes={["tokens"]}
                        >
                          Programs that use “{token.name}” are refused from now on.
                        </Destroy>
                      </Table.Td>
                    </Table.Tr>
                  ))}
                </Table.Tbody>
              </Table>
            ) : (
              <Text size="sm" c="dimmed">
                None yet. Create one above.
              </Text>
            )
          }
        </Loaded>
      </Section>
    </>
  );
}
