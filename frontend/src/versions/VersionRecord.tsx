import { Group, Stack, Table } from "@mantine/core";

import type { Version } from "../api/types";
import { Curve } from "../charts/charts";
import { Estimate } from "../ui/Figures";
import { percent } from "../ui/format";
import { Hint } from "../ui/states";
import { averagePrecision, labelsOf } from "./versions";

function calibrationOf({ calibrated, wanted_precision }: Version): string {
  if (!calibrated) return "not calibrated";
  return `calibrated by an audit${wanted_precision ? `, for a precision of ${percent(wanted_precision)}` : ""}`;
}

/** What a version was made from, and how it does on its own labels. */
export function VersionRecord({ version }: { version: Version }) {
  const { quality } = version;
  const facts = {
    Labels: labelsOf(version),
    Threshold: `${version.threshold?.toFixed(3)}, ${calibrationOf(version)}`,
    Phrases: version.phrases.join("; "),
    "Look-alikes": version.negative_phrases.join("; "),
    Encoder: `${version.encoder} at ${version.encoder_revision.slice(0, 10)}`,
  };
  return (
    <Group align="start" gap="xl">
      <Stack gap="xs" flex="1 1 420px">
        <Estimate name="Average precision" interval={averagePrecision(version)} />
        <Hint>
          Cross-validated on its own labels. Feeds chose those, so only an audit says how it does on the
          catalog.
        </Hint>
        <Table verticalSpacing={4} horizontalSpacing={0}>
          <Table.Tbody>
            {Object.entries(facts)
              .filter(([, fact]) => fact)
              .map(([name, fact]) => (
                <Table.Tr key={name}>
                  <Table.Th fw={400} c="dimmed" w={110}>
                    {name}
                  </Table.Th>
                  <Table.Td>{fact}</Table.Td>
                </Table.Tr>
              ))}
          </Table.Tbody>
        </Table>
      </Stack>
      {quality && <Curve caption="Precision (up) by recall (across)" points={quality.curve} />}
    </Group>
  );
}
