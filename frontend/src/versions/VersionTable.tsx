import { Anchor, Badge, Table } from "@mantine/core";
import { Link } from "react-router";

import type { Version } from "../api/types";
import { estimate } from "../ui/format";
import { Headings } from "../ui/Headings";
import { Fault } from "../ui/states";
import { averagePrecision, labelsOf, originOf } from "./versions";

export function VersionStatus({ version }: { version: Version }) {
  if (version.live) return <Badge color="teal">Live</Badge>;
  if (version.status === "training") return <Badge>Training</Badge>;
  if (version.going_live) return <Badge>Scoring</Badge>;
  if (version.status === "ready") return <Badge color="gray">Not live</Badge>;
  return <Fault>Failed: {version.error}</Fault>;
}

export function VersionTable({ versions }: { versions: Version[] }) {
  return (
    <Table.ScrollContainer minWidth={640} maxHeight={220} type="native">
      <Table aria-label="Versions" stickyHeader>
        <Headings names={["Version", "Status", "Labels", "Quality", "Threshold", "Made"]} />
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
              <Table.Td>{labelsOf(version)}</Table.Td>
              <Table.Td>{version.status === "ready" && estimate(averagePrecision(version))}</Table.Td>
              <Table.Td>
                {version.threshold?.toFixed(2)}
                {version.calibrated && ", calibrated"}
              </Table.Td>
              <Table.Td c="dimmed">{originOf(version)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
