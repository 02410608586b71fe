import { Button, Group, NativeSelect, Table } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { Export } from "../api/types";
import { conceptsQuery } from "../concepts/concept";
import { useProject } from "../projects/project";
import { idOptions } from "../ui/FilterSelect";
import { Form } from "../ui/Form";
import { bytes, count, moment, nameOf, percent } from "../ui/format";
import { Section } from "../ui/Section";
import { Fault, Hint, Loaded } from "../ui/states";

const POLL_MS = 1000;

const CONTENTS = [
  { label: "Scores of every clip", what: "scores", options: {} },
  { label: "Scores, yes only", what: "scores", options: { decision: true } },
  { label: "Signed-off labels", what: "labels", options: {} },
  { label: "All labels", what: "labels", options: { all: true } },
] as const;

const FORMATS = [
  { value: "csv", label: "CSV" },
  { value: "parquet", label: "Parquet" },
];

function ExportRow({ what, format, job, rows, summary, size, url, created_by, created_at }: Export) {
  const pending = job.status === "running" ? `Writing, ${percent(job.progress)}` : job.status;
  const objects = [
    (what === "boxes" || summary?.boxes) && count(summary?.boxes ?? 0, "box", "boxes"),
    what === "masks" && count(summary?.masks ?? 0, "mask"),
  ];
  const held = summary
    ? `${count(summary.frames, "frame")} with ${objects.filter(Boolean).join(" and ")}`
    : count(rows ?? 0, "row");
  return (
    <Table.Tr>
      <Table.Td fw={500}>
        {what === "boxes" || what === "masks" ? `${format}.zip` : `${what}.${format}`}
      </Table.Td>
      <Table.Td>
        {job.error ? <Fault>{job.error}</Fault> : url ? `${held}, ${bytes(size!)}` : pending}
        {summary && summary.train < summary.frames && (
          <Hint>
            {summary.train} for training, {summary.val} for validation, {summary.test} for testing.
          </Hint>
        )}
        {summary?.notes.map((note) => (
          <Hint key={note}>{note}</Hint>
        ))}
      </Table.Td>
      <Table.Td c="dimmed">
        {moment(created_at)} by {nameOf(created_by)}
      </Table.Td>
      <Table.Td ta="right">
        {url && (
          <Button component="a" href={url} size="compact-sm" variant="subtle">
            Download
          </Button>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

export function ExportList({ of }: { of: Export["what"][] }) {
  const { id } = useProject();
  const exports = useQuery({
    queryKey: ["exports", id],
    queryFn: () =>
      allRows((query) => api.GET("/api/v1/projects/{id}/exports/", { params: { path: { id }, query } })),
    refetchInterval: ({ state }) => (state.data?.some(({ job }) => !job.ended_at) ? POLL_MS : false),
    select: (rows) => rows.filter(({ what }) => of.includes(what)),
  });
  return (
    <Loaded query={exports}>
      {(rows) =>
        rows.length > 0 && (
          <Table>
            <Table.Tbody>
              {rows.map((row) => (
                <ExportRow key={row.id} {...row} />
              ))}
            </Table.Tbody>
          </Table>
        )
      }
    </Loaded>
  );
}

export function Exports() {
  const { id } = useProject();
  const concepts = useQuery(conceptsQuery(id)).data;
  const start = useMutation({
    mutationFn: (field: (name: string) => string) => {
      const { what, options } = CONTENTS.find(({ label }) => label === field("content"))!;
      return api.POST(`/api/v1/projects/{id}/exports/${what}/`, {
        ...byId(id),
        body: {
          ...options,
          format: field("format") as "csv" | "parquet",
          concept: Number(field("concept")) || null,
        },
      });
    },
    meta: { inline: true, changes: ["exports"] },
  });
  return (
    <Section
      title="Export scores and labels"
      about="Scores come from the versions that are live now. A file is kept for a limited time, a day by default."
    >
      <Form mutation={start} submit="Export" onSubmit={start.mutate}>
        <Group gap="xs" grow>
          <NativeSelect name="content" label="Content" data={CONTENTS.map(({ label }) => label)} />
          <NativeSelect name="concept" label="Concept" data={idOptions("Every concept", concepts)} />
          <NativeSelect name="format" label="Format" data={FORMATS} />
        </Group>
      </Form>
      <ExportList of={["scores", "labels"]} />
    </Section>
  );
}
