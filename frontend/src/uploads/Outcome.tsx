import { Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { ImportResult } from "../api/types";
import { count, percent } from "../ui/format";

const POLL_MS = 1000;
const SHOWN = 20;

export function Problems({ problems }: { problems: { name: string; message?: string }[] }) {
  return (
    <>
      {problems.slice(0, SHOWN).map(({ name, message }, index) => (
        <Text key={index} size="xs">
          <b>{name}</b>: {message}
        </Text>
      ))}
      {problems.length > SHOWN && <Text size="xs">And {problems.length - SHOWN} more.</Text>}
    </>
  );
}

/** What the workers made of the videos sent to one project. */
export function VideosOutcome({ project, uploads }: { project: number; uploads: number[] }) {
  const { data } = useQuery({
    queryKey: ["upload-outcome", project, uploads.length, uploads.at(-1)],
    queryFn: () =>
      body(api.POST("/api/v1/projects/{id}/uploads/progress/", { ...byId(project), body: { uploads } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.ended ? false : POLL_MS),
  });
  if (!data) return null;
  return (
    <>
      <Text size="sm">
        {Math.floor(data.done)} of {count(uploads.length, "file")} processed.
        {data.duplicates > 0 && ` ${count(data.duplicates, "file")} already in the project.`}
      </Text>
      <Problems problems={[...data.failures, ...data.warnings]} />
    </>
  );
}

/** Of annotations or of embeddings. */
type Imported = Partial<ImportResult & { clips: number }>;

function summaryOf({ clips, labels = 0, skipped = 0, replaced, concepts_made }: Imported): string {
  return [
    `Imported ${clips === undefined ? count(labels, "label") : count(clips, "clip")}, skipped ${skipped}.`,
    replaced && `Changed the answer of ${count(replaced, "label")}.`,
    concepts_made?.length && `New concepts: ${concepts_made.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function ImportOutcome({ name, job }: { name: string; job: number }) {
  const { data } = useQuery({
    queryKey: ["job", job],
    queryFn: () => body(api.GET("/api/v1/jobs/{id}/", byId(job))),
    refetchInterval: ({ state }) => (state.data?.ended_at ? false : POLL_MS),
  });
  if (!data) return null;
  const result = (data.result ?? {}) as Imported;
  const progress = data.ended_at ? summaryOf(result) : `Importing, ${percent(data.progress)}`;
  return <Problems problems={[{ name, message: data.error || progress }, ...(result.skips ?? [])]} />;
}
