import { Table } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows } from "../api/paging";
import type { Answer } from "../api/types";
import { moment, nameOf } from "../ui/format";
import { Loaded } from "../ui/states";
import { ANSWERS } from "./marks";

function wordFor(content: unknown): string {
  const { answer } = content as { answer: Answer | null };
  return answer ? ANSWERS[answer].word : "Cleared";
}

/** Who answered what, when and where, and what a reviewer made of it. */
export function History({ label }: { label: number }) {
  const revisions = useQuery({
    queryKey: ["history", label],
    queryFn: () =>
      allRows((query) =>
        api.GET("/api/v1/labels/{id}/revisions/", { params: { path: { id: label }, query } }),
      ),
  });
  return (
    <Loaded query={revisions}>
      {(rows) => (
        <Table aria-label="History" fz="xs" verticalSpacing={4}>
          <Table.Tbody>
            {rows.map(({ id, content, author, source, created_at, sign_off }) => (
              <Table.Tr key={id}>
                <Table.Td fw={600}>{wordFor(content)}</Table.Td>
                <Table.Td>{nameOf(author)}</Table.Td>
                <Table.Td>{moment(created_at)}</Table.Td>
                <Table.Td>from {source.replace("_", " ")}</Table.Td>
                <Table.Td>
                  {sign_off && `${sign_off.verdict} by ${nameOf(sign_off.reviewer)}`}
                  {sign_off?.comment && `: ${sign_off.comment}`}
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      )}
    </Loaded>
  );
}
