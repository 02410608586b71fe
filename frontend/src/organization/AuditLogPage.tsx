import { Group, Table, Text, TextInput } from "@mantine/core";
import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { paged, rowsOf } from "../api/paging";
import { projectsQuery } from "../projects/project";
import { useUrlText } from "../ui/address";
import { FilterInput } from "../ui/FilterInput";
import { FilterSelect, idOptions } from "../ui/FilterSelect";
import { moment, nameOf } from "../ui/format";
import { Headings } from "../ui/Headings";
import { Section } from "../ui/Section";
import { Loaded, More } from "../ui/states";
import { usePeople } from "./members";

const KINDS = [
  { value: "", label: "Any change" },
  ...[
    ...["organization", "member", "invitation", "token", "project", "video", "concept", "guideline"],
    ...["sign_off", "version", "audit", "export", "import", "webhook", "bucket"],
  ].map((kind) => ({ value: kind, label: kind.replace("_", "-") })),
];

/** The instant at which a day ends in the reader's time zone. */
const endOf = (date: string) => new Date(`${date}T24:00`).toJSON() ?? undefined;

export function AuditLogPage() {
  const projects = useQuery(projectsQuery()).data;
  const people = usePeople();
  const [q, setQ] = useUrlText("q");
  const [action, setAction] = useUrlText("action");
  const [actor, setActor] = useUrlText("actor");
  const [project, setProject] = useUrlText("project");
  const [until, setUntil] = useUrlText("until");
  const filter = {
    q,
    action,
    actor: Number(actor) || undefined,
    project: Number(project) || undefined,
    until: endOf(until),
  };
  const events = useInfiniteQuery({
    ...paged(["audit-log", filter], (position) =>
      api.GET("/api/v1/audit/", { params: { query: { ...filter, ...position } } }),
    ),
    placeholderData: keepPreviousData,
  });
  return (
    <Section title="Audit log" about="Who changed what, newest first.">
      <Group gap="xs">
        <FilterInput label="Filter by words" value={q} onChange={setQ} />
        <FilterSelect label="Kind" value={action} options={KINDS} onChange={setAction} />
        <FilterSelect
          label="Person"
          value={actor}
          options={idOptions("By anyone", people)}
          onChange={setActor}
        />
        <FilterSelect
          label="Project"
          value={project}
          options={idOptions("In any project", projects)}
          onChange={setProject}
        />
        <Group component="label" gap={6} fz="xs">
          Up to
          <TextInput
            type="date"
            size="xs"
            defaultValue={until}
            onChange={(event) => setUntil(event.target.value)}
          />
        </Group>
      </Group>
      <Loaded query={events}>
        {(data) => (
          <Table>
            {!rowsOf(data).length && <Table.Caption>No events match. Change the filters.</Table.Caption>}
            <Headings names={["When", "Who", "Project", "What"]} />
            <Table.Tbody>
              {rowsOf(data).map((event) => (
                <Table.Tr key={event.id}>
                  <Table.Td c="dimmed" w={180}>
                    {moment(event.created_at)}
                  </Table.Td>
                  <Table.Td w={160}>
                    {event.actor ? nameOf(event.actor) : "The server"}
                    {event.token_name && (
                      <Text size="xs" c="dimmed" maw={160} title={event.token_name} truncate>
                        token “{event.token_name}”
                      </Text>
                    )}
                  </Table.Td>
                  <Table.Td w={130}>{projects?.find(({ id }) => id === event.project_id)?.name}</Table.Td>
                  <Table.Td>
                    <Text size="sm" lineClamp={2} title={event.summary}>
                      {event.summary}
                    </Text>
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Loaded>
      <More pager={events} />
    </Section>
  );
}
