import { Anchor, Badge, Group, Table, Text, Title } from "@mantine/core";
import { IconFolder } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { Overview } from "../api/types";
import { count } from "../ui/format";
import { Headings } from "../ui/Headings";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Empty, Hint, Loaded } from "../ui/states";
import { overviewQuery } from "./project";

const POLL_MS = 15_000;

function To({ to, children }: { to: string; children: ReactNode }) {
  return (
    <Anchor component={Link} to={to} inherit>
      {children}
    </Anchor>
  );
}

function ConceptRow(props: { concept: Overview["concepts"][number]; base: string; solo?: boolean }) {
  const { id, name, counts, live_version, drifted, waiting_reason } = props.concept;
  const base = `${props.base}/concepts/${id}`;
  return (
    <Table.Tr>
      <Table.Td fw={500}>
        <To to={`${base}/learn`}>{name}</To>
      </Table.Td>
      <Table.Td>
        {counts.yes.toLocaleString()} yes, {counts.no.toLocaleString()} no
      </Table.Td>
      <Table.Td>
        {counts.unsigned && !props.solo ? (
          <To to={`${base}/review?status=unsigned`}>
            {counts.unsigned.toLocaleString()}
            {counts.disputed > 0 && ` (${counts.disputed} disputed)`}
          </To>
        ) : (
          "None"
        )}
      </Table.Td>
      <Table.Td>{live_version ? <To to={`${base}/deploy`}>v{live_version}</To> : "None"}</Table.Td>
      <Table.Td>
        <Group gap={4}>
          {drifted && <Badge color="orange">Scores drifted</Badge>}
          {waiting_reason && (
            <Badge color="orange" title={waiting_reason}>
              A version waits
            </Badge>
          )}
          {live_version && <To to={`${base}/monitor`}>{drifted || waiting_reason ? "Why" : "No alerts"}</To>}
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}

function ProjectSummary({ project, videos, review_backlog, concepts }: Overview) {
  const base = `/projects/${project.id}`;
  const busy = videos.queued + videos.processing;
  const facts = [
    `${videos.ready.toLocaleString()} of ${count(project.video_count, "video")} ready`,
    busy && `${busy.toLocaleString()} under way`,
    count(project.clip_count, "clip"),
    project.solo ? "solo" : `${count(review_backlog, "label")} to sign off`,
  ];
  return (
    <Section
      title={project.name}
      about={facts.filter(Boolean).join(" · ")}
      action={
        <>
          {videos.failed > 0 && (
            <To to={`${base}/videos?show=failed`}>{count(videos.failed, "failed video")} ·</To>
          )}
          <To to={base}>Open</To>
        </>
      }
    >
      {concepts.length ? (
        <Table layout="fixed">
          <Headings names={["Concept", "Labels", "To sign off", "Live version", "Health"]} />
          <Table.Tbody>
            {concepts.map((concept) => (
              <ConceptRow key={concept.id} concept={concept} base={base} solo={project.solo} />
            ))}
          </Table.Tbody>
        </Table>
      ) : (
        <Text size="sm">No concepts yet.</Text>
      )}
    </Section>
  );
}

export function OverviewPage() {
  const overview = useQuery({ ...overviewQuery, refetchInterval: POLL_MS });
  return (
    <Page headed title="Overview" width={1200}>
      <div>
        <Title order={1}>Overview</Title>
        <Hint>Each project’s progress, review backlog, live versions and health.</Hint>
      </div>
      <Loaded query={overview}>
        {(rows) =>
          rows.length ? (
            rows.map((row) => <ProjectSummary key={row.project.id} {...row} />)
          ) : (
            <Empty icon={IconFolder} title="No projects yet">
              Make one under Projects, or ask an owner to add you to one.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
