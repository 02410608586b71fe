import { Badge, Group, Table, Text, Title } from "@mantine/core";
import { useInfiniteQuery, useQuery } from "@tanstack/react-query";

import { HOLD_STILL } from "../api/cache";
import { api, body } from "../api/client";
import { paged } from "../api/paging";
import type { Comparison as Found, Version } from "../api/types";
import { ScoredClips } from "../clips/ScoredClips";
import { useUrlChoice } from "../ui/address";
import { Choice } from "../ui/Choice";
import { Figure, Figures } from "../ui/Figures";
import { count } from "../ui/format";
import { Headings } from "../ui/Headings";
import { Section } from "../ui/Section";
import { Loaded } from "../ui/states";

const VERDICTS = {
  better_or_equal: { color: "teal", children: "No worse" },
  worse: { color: "red", children: "Worse" },
  too_few: { color: "gray", children: "Cannot tell" },
};

function Summary({ found, number }: { found: Found; number: number }) {
  const { verdict, reason, classes } = found.unseen_labels;
  return (
    <>
      <Figures>
        <Figure
          name={`Yes, of ${count(found.clips, "clip")}`}
          value={`${found.yes_before.toLocaleString()} → ${found.yes_after.toLocaleString()}`}
        />
        <Figure name="Turn to yes" value={found.to_yes.toLocaleString()} />
        <Figure name="Turn to no" value={found.to_no.toLocaleString()} />
        <Table w="auto" verticalSpacing={2} fz="xs" aria-label="Labels that neither trained on">
          <Headings
            names={["Labels that neither trained on", `v${found.against} right`, `v${number} right`]}
          />
          <Table.Tbody>
            {classes.map(({ name, labels, live_right, new_right }) => (
              <Table.Tr key={name}>
                <Table.Td>
                  {labels} {name}
                </Table.Td>
                <Table.Td>{live_right}</Table.Td>
                <Table.Td>{new_right}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Figures>
      <Group gap="xs" wrap="nowrap">
        <Badge flex="none" {...VERDICTS[verdict]} />
        <Text size="sm">{reason}</Text>
      </Group>
    </>
  );
}

function Flips({ version: { id }, found }: { version: Version; found: Found }) {
  const toYes = { value: "yes", label: `To yes (${found.to_yes.toLocaleString()})` };
  const toNo = { value: "no", label: `To no (${found.to_no.toLocaleString()})` };
  const [to, setTo] = useUrlChoice("flips", found.to_yes ? [toYes, toNo] : [toNo, toYes]);
  const query = { against: found.against, decision: to === "yes", pictures: true, limit: 24 };
  const flips = useInfiniteQuery({
    ...HOLD_STILL,
    ...paged(["flips", id, query], (position) =>
      api.GET("/api/v1/versions/{id}/flips/", { params: { path: { id }, query: { ...query, ...position } } }),
    ),
  });
  return (
    <>
      <Group justify="space-between" mt="xs">
        <Title order={2}>Clips that flip</Title>
        <Choice label="Flips" value={to} options={[toYes, toNo]} onChange={setTo} />
      </Group>
      <ScoredClips
        key={to}
        query={flips}
        empty={`No clip turns to ${to}.`}
        decorate={(row) => ({ figure: `${row.other_score.toFixed(2)} → ${row.score.toFixed(2)}` })}
      />
    </>
  );
}

export function Comparison({ version, live }: { version: Version; live: Version }) {
  const { id } = version;
  const comparison = useQuery({
    queryKey: ["versions", version.concept, "comparison", id, live.number],
    queryFn: () =>
      body(
        api.GET("/api/v1/versions/{id}/comparison/", {
          params: { path: { id }, query: { against: live.number } },
        }),
      ),
  });
  const found = comparison.data;
  return (
    <>
      <Section title={`Compared with version ${live.number}, which is live`}>
        <Loaded query={comparison}>{(data) => <Summary found={data} number={version.number} />}</Loaded>
      </Section>
      {found && found.to_yes + found.to_no > 0 && <Flips version={version} found={found} />}
    </>
  );
}
