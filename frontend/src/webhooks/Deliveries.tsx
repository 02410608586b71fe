import { Badge, Code, Table, Text } from "@mantine/core";
import { useInfiniteQuery, useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId, paged, rowsOf } from "../api/paging";
import type { Delivery } from "../api/types";
import { ActionButton } from "../ui/ActionButton";
import { count, moment } from "../ui/format";
import { Hint, Loaded, More } from "../ui/states";

const BUSY_POLL_MS = 1000;
const IDLE_POLL_MS = 10_000;
const COLOURS = { pending: "gray", delivered: "teal", failed: "red" };

const isUntried = ({ status, attempts }: Delivery) => status === "pending" && !attempts.length;

function DeliveryRow({ id, event, body, status, attempts, next_attempt_at, created_at }: Delivery) {
  const again = useMutation({
    mutationFn: () => api.POST("/api/v1/deliveries/{id}/redeliver/", byId(id)),
    meta: { changes: ["deliveries"] },
  });
  const cause = attempts.at(-1)?.error;
  return (
    <Table.Tr style={{ verticalAlign: "top" }}>
      <Table.Td w={100}>
        <Badge color={COLOURS[status]}>{status}</Badge>
      </Table.Td>
      <Table.Td>
        <details>
          <summary>
            <b>{event}</b>, {count(attempts.length, "attempt")}
            {cause && `. ${cause}`}
          </summary>
          {attempts.map(({ at, status_code, error, duration_s }) => (
            <Text key={at} size="xs">
              {moment(at)}: {error || `Answered ${status_code}.`} Took {duration_s.toFixed(2)} s.
            </Text>
          ))}
          {next_attempt_at && <Text size="xs">Next attempt: {moment(next_attempt_at)}</Text>}
          <Code block mt={4} style={{ whiteSpace: "pre-wrap" }}>
            {body}
          </Code>
        </details>
      </Table.Td>
      <Table.Td c="dimmed" w={180}>
        {moment(created_at)}
      </Table.Td>
      <Table.Td ta="right" w={120}>
        {status !== "pending" && (
          <ActionButton mutation={again} size="compact-xs" variant="subtle">
            Send again
          </ActionButton>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

export function Deliveries({ webhook: id }: { webhook: number }) {
  const deliveries = useInfiniteQuery({
    ...paged(["deliveries", id], (position) =>
      api.GET("/api/v1/webhooks/{id}/deliveries/", {
        params: { path: { id }, query: { limit: 10, ...position } },
      }),
    ),
    refetchInterval: ({ state }) => (rowsOf(state.data).some(isUntried) ? BUSY_POLL_MS : IDLE_POLL_MS),
  });
  return (
    <>
      <Loaded query={deliveries}>
        {(data) =>
          rowsOf(data).length ? (
            <Table aria-label="Deliveries" layout="fixed">
              <Table.Tbody>
                {rowsOf(data).map((delivery) => (
                  <DeliveryRow key={delivery.id} {...delivery} />
                ))}
              </Table.Tbody>
            </Table>
          ) : (
            <Hint>Nothing has been sent yet. Send a test to try the receiver.</Hint>
          )
        }
      </Loaded>
      <More pager={deliveries} />
    </>
  );
}
