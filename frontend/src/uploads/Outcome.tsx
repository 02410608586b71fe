import { Anchor, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { ImportResult } from "../api/types";
import { count, percent } from "../ui/format";

const POLL_MS = 1000;
const SHOWN = 20;

export function Problems({ problems }: { problems: { name: string; message?: string; count?: number }[] }) {
  const [all, showAll] = useState(false);
  const shown = all ? problems : problems.slice(0, SHOWN);
  return (
    <>
      {shown.map(({ name, message, count: times = 1 }, index) => (
        <Text key={index} size="xs">
          <b>{name}</b>: {message}
          {times > 1 && ` (${count(times, "time")})`}
        </Text>
      ))}
      {shown.length < problems.length && (
        <Anchor component="button" type="button" size="xs" ta="left" onClick={() => showAll(true)}>
          And {problems.length - SHOWN} more.
        </Anchor>
      )}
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

function broughtIn({ clips, format, labels = 0, tracks = 0, boxes = 0, masks = 0 }: Imported): string {
  if (clips !== undefined) return count(clips, "clip");
  if (format === "csv") return count(labels, "label");
  if (format?.startsWith("png")) return count(masks, "mask");
  const outlines = masks ? `${count(masks, "mask")}, ` : "";
  return `${outlines}${count(boxes, "box", "boxes")} and ${count(tracks, "track")}`;
}

function summaryOf(result: Imported): string {
  const {
    skipped = 0,
    replaced,
    concepts_made,
    classes_made,
    boxes_present,
    masks_present,
    stills_added,
    empty_frames,
  } = result;
  return [
    `Imported ${broughtIn(result)}, skipped ${skipped}.`,
    replaced && `Changed the answer of ${count(replaced, "label")}.`,
    boxes_present && `The project had ${count(boxes_present, "box", "boxes")} of them already.`,
    masks_present && `The project had ${count(masks_present, "mask")} of them already.`,
    stills_added && `Added ${count(stills_added, "still")}.`,
    empty_frames && `Marked ${count(empty_frames, "frame")} as empty.`,
    concepts_made?.length && `New concepts: ${concepts_made.join(", ")}.`,
    classes_made?.length && `New classes: ${classes_made.join(", ")}.`,
    ...(result.notes ?? []),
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
