import { Table } from "@mantine/core";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { api } from "../api/client";
import { allRows } from "../api/paging";
import type { Answer, Revision } from "../api/types";
import { moment, nameOf } from "../ui/format";
import { Loaded } from "../ui/states";
import { ANSWERS } from "./marks";

function wordFor(content: unknown): string {
  const { answer } = content as { answer: Answer | null };
  return answer ? ANSWERS[answer].word : "Cleared";
}

/** Who made each revision, when and where, and what a reviewer made of it. `children` says what one holds. */
export function Revisions(props: {
  query: UseQueryResult<Revision[]>;
  children: (revision: Revision) => ReactNode;
}) {
  return (
    <Loaded query={props.query}>
      {(rows) => (
        <Table aria-label="History" fz="xs" verticalSpacing={4}>
          <Table.Tbody>
            {rows.map(({ id, author, source, created_at, sign_off }, index) => (
              <Table.Tr key={id}>
                <Table.Td fw={600}>{props.children(rows[index]!)}</Table.Td>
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

export function History({ label }: { label: number }) {
  const revisions = useQuery({
    queryKey: ["history", label],
    queryFn: () =>
      allRows((query) =>
        api.GET("/api/v1/labels/{id}/revisions/", { params: { path: { id: label }, query } }),
      ),
  });
  return <Revisions query={revisions}>{({ content }) => wordFor(content)}</Revisions>;
}
