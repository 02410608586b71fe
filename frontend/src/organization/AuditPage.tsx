import { Table } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { paged, rowsOf } from "../api/paging";
import { useUrlText } from "../ui/address";
import { FilterInput } from "../ui/FilterInput";
import { moment, nameOf } from "../ui/format";
import { Section } from "../ui/Section";
import { Loaded, More } from "../ui/states";

export function AuditPage() {
  const [q, setQ] = useUrlText("q");
  const events = useInfiniteQuery(
    paged(["audit", q], (position) => api.GET("/api/v1/audit/", { params: { query: { q, ...position } } })),
  );
  return (
    <Section
      title="Audit log"
      about="Who changed what, newest first."
      action={<FilterInput label="Filter by words" value={q} onChange={setQ} />}
    >
      <Loaded query={events}>
        {(data) => (
          <Table>
            {!rowsOf(data).length && <Table.Caption>No events match.</Table.Caption>}
            <Table.Tbody>
              {rowsOf(data).map((event) => (
                <Table.Tr key={event.id}>
                  <Table.Td c="dimmed" w={190}>
                    {moment(event.created_at)}
                  </Table.Td>
                  <Table.Td>
                    {event.actor ? nameOf(event.actor) : "The server"}
                    {event.token_name && ` (token ${event.token_name})`}
                  </Table.Td>
                  <Table.Td>{event.summary}</Table.Td>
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
