import { Anchor, Badge, Table } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { AnyVersion } from "../api/types";
import { Headings } from "../ui/Headings";
import { Fault } from "../ui/states";
import { originOf } from "./versions";

export function VersionStatus({ version }: { version: AnyVersion }) {
  if (version.live) return <Badge color="teal">Live</Badge>;
  if (version.status === "training") return <Badge>Training</Badge>;
  if (version.going_live) return <Badge>Scoring</Badge>;
  if (version.status === "ready") return <Badge color="gray">Not live</Badge>;
  return <Fault>Failed: {version.error}</Fault>;
}

/** By heading, what is particular to a kind of model. */
export type Columns<V> = Record<string, (version: V) => ReactNode>;

export function VersionTable<V extends AnyVersion>({
  versions,
  columns,
}: {
  versions: V[];
  columns: Columns<V>;
}) {
  return (
    <Table.ScrollContainer minWidth={640} maxHeight={220} type="native">
      <Table aria-label="Versions" stickyHeader>
        <Headings names={["Version", "Status", ...Object.keys(columns), "Made"]} />
        <Table.Tbody>
          {versions.map((version) => (
            <Table.Tr key={version.id}>
              <Table.Td fw={600}>
                <Anchor component={Link} to={String(version.number)} inherit>
                  Version {version.number}
                </Anchor>
              </Table.Td>
              <Table.Td>
                <VersionStatus version={version} />
              </Table.Td>
              {Object.entries(columns).map(([name, cell]) => (
                <Table.Td key={name}>{cell(version)}</Table.Td>
              ))}
              <Table.Td c="dimmed">{originOf(version)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
