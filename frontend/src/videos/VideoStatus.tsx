import { Progress, Text } from "@mantine/core";

import type { Video } from "../api/types";
import { clock, count, percent } from "../ui/format";

export function VideoStatus({ video }: { video: Video }) {
  const clips = count(video.clip_count, "clip");
  if (video.status === "failed") {
    return (
      <Text size="xs" c="var(--mantine-color-error)">
        <b>Failed.</b> {video.error}
      </Text>
    );
  }
  if (video.status !== "ready") {
    return (
      <>
        <Text size="xs" c="dimmed">
          {video.status === "queued"
            ? "Queued"
            : `Processing ${percent(video.progress)} · ${clips} searchable`}
        </Text>
        <Progress size="xs" mt={4} value={100 * video.progress} aria-label="Progress" />
      </>
    );
  }
  const facts = [
    video.still ? "Still" : video.duration_s && clock(video.duration_s, video.duration_s < 10 ? 1 : 0),
    video.width && `${video.width}×${video.height}`,
    clips,
  ];
  return (
    <>
      <Text size="xs" c="dimmed">
        {facts.filter(Boolean).join(" · ")}
      </Text>
      {video.warning && (
        <Text size="xs">
          <b>Warning.</b> {video.warning}
        </Text>
      )}
    </>
  );
}
