import { Group, NativeSelect, NumberInput, Table, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { Role } from "../api/types";
import { projectsQuery } from "../projects/project";
import { rolesUpTo, useSession } from "../session/session";
import { CopyField } from "../ui/CopyField";
import { Destroy } from "../ui/Destroy";
import { idOptions } from "../ui/FilterSelect";
import { Form } from "../ui/Form";
import { moment, nameOf } from "../ui/format";
import { Section } from "../ui/Section";
import { Hint, Loaded } from "../ui/states";
import { useCreateToken } from "./tokens";

const LIFETIMES = [
  { value: "365", label: "In a year" },
  { value: "90", label: "In 90 days" },
  { value: "30", label: "In 30 days" },
  { value: "1", label: "In a day" },
  { value: "", label: "Never" },
];

function inDays(days: number): string | null {
  return days ? new Date(Date.now() + days * 86_400_000).toISOString() : null;
}

function expiry(at: string | null | undefined): string {
  if (!at) return "Never expires";
  return `${Date.parse(at) < Date.now() ? "Expired" : "Expires"} ${moment(at)}`;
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
              requests_per_minute: Number(field("rate")) || null,
              expires_at: inDays(Number(field("days"))),
            })
          }
        >
          <Group gap="xs" grow>
            <TextInput name="name" label="Name" placeholder="What will use it" required />
            <NativeSelect name="role" label="Role" data={roles} />
            <NativeSelect name="project" label="Project" data={idOptions("Every project", projects)} />
            <NativeSelect name="days" label="Expires" data={LIFETIMES} />
            <NumberInput
              name="rate"
              label="Requests a minute"
              placeholder="The server’s limit"
              min={1}
              allowDecimal={false}
            />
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
                        {token.requests_per_minute && `, ${token.requests_per_minute} requests a minute`}
                      </Table.Td>
                      <Table.Td c="dimmed">{nameOf(token.user)}</Table.Td>
                      <Table.Td c="dimmed">{expiry(token.expires_at)}</Table.Td>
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
              <Hint>None yet. Create one above.</Hint>
            )
          }
        </Loaded>
      </Section>
    </>
  );
}
