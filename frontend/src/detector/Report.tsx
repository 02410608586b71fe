import { Table, Text } from "@mantine/core";

import type { DetectorVersion } from "../api/types";
import { count, estimate } from "../ui/format";
import { Headings } from "../ui/Headings";
import { Hint } from "../ui/states";
import { framesOf, nameIn, subjectOf } from "./detector";
import { Mistakes } from "./Mistakes";

/** How a trained version did on frames that it had not learned from. */
export function Report({ version }: { version: DetectorVersion }) {
  if (!version.quality) return null;
  const { classes, comparison, held_out_frames } = version.quality;
  return (
    <>
      {comparison && (
        <Text size="sm">
          <b>Against version {comparison.against}.</b> {comparison.reason}
        </Text>
      )}
      <Table aria-label="Quality" maw={720}>
        <Headings names={["Class", "Held-out boxes", "Average precision (95% interval)"]} />
        <Table.Tbody>
          {classes.map((row, index) => (
            <Table.Tr key={index}>
              <Table.Td fw={row.attribute ? 400 : 600}>
                {subjectOf(nameIn(version, row.object_class), row)}
              </Table.Td>
              <Table.Td>{row.boxes.toLocaleString()}</Table.Td>
              <Table.Td>{estimate(row.average_precision)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Hint>
        Measured on {count(held_out_frames, "frame")} from stretches of time that it had not yet learned from.
        A box is right if it overlaps its label by half. It then went on to learn from those too. Made from{" "}
        {framesOf(version)}, on {version.backbone}.
      </Hint>
      {held_out_frames > 0 && <Mistakes version={version} />}
    </>
  );
}
