import { Badge, Table, Text } from "@mantine/core";

import type { Version } from "../api/types";
import { moment, nameOf, percent } from "../ui/format";

function Status({ version }: { version: Version }) {
  if (version.live) return <Badge color="teal">Live</Badge>;
  if (version.status === "training") return <Badge>Training</Badge>;
  if (version.going_live) return <Badge>Scoring</Badge>;
  if (version.status === "ready") return <Badge color="gray">Not live</Badge>;
  return (
    <Text size="sm" c="var(--mantine-color-error)">
      Failed: {version.error}
    </Text>
  );
}

export function VersionTable({ versions }: { versions: Version[] }) {
  return (
    <Table.ScrollContainer minWidth={640} maxHeight={220} type="native">
      <Table aria-label="Versions" stickyHeader>
        <Table.Thead>
          <Table.Tr>
            {["Version", "Status", "Labels", "Quality", "Threshold", "Made"].map((heading) => (
              <Table.Th key={heading} fw={500} c="dimmed">
                {heading}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {versions.map((version) => {
            const { quality } = version;
            return (
              <Table.Tr key={version.id}>
                <Table.Td fw={600}>v{version.number}</Table.Td>
                <Table.Td>
                  <Status version={version} />
                </Table.Td>
                <Table.Td>
                  {version.positives} yes, {version.negatives} no, {version.solo ? "solo" : "signed off"}
                </Table.Td>
                <Table.Td>
                  {quality
                    ? `${percent(quality.average_precision)} (${percent(quality.low)} to ${percent(quality.high)})`
                    : version.status === "ready" && "Too few labels"}
                </Table.Td>
                <Table.Td>{version.threshold?.toFixed(2)}</Table.Td>
                <Table.Td c="dimmed">
                  {moment(version.created_at)}
                  {version.created_by && ` by ${nameOf(version.created_by)}`}
                </Table.Td>
              </Table.Tr>
            );
          })}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
