import { Box, Group, Paper, Text } from "@mantine/core";
import { IconFilterOff, IconUpload } from "@tabler/icons-react";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { paged, rowsOf } from "../api/paging";
import type { Video } from "../api/types";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { useUrlChoice, useUrlText } from "../ui/address";
import { Choice } from "../ui/Choice";
import { FilterInput } from "../ui/FilterInput";
import { count } from "../ui/format";
import { LinkCard, LinkCards } from "../ui/LinkCard";
import { Page } from "../ui/Page";
import { Empty, Loaded, More } from "../ui/states";
import { UploadControls, UploadPanel } from "../uploads/UploadControls";
import { Poster } from "./Poster";
import { VideoActions } from "./VideoActions";
import { VideoStatus } from "./VideoStatus";

const SHOWS = [
  { value: "all", label: "All" },
  { value: "queued", label: "Queued" },
  { value: "processing", label: "Processing" },
  { value: "ready", label: "Ready" },
  { value: "failed", label: "Failed" },
  { value: "deleted", label: "Deleted" },
] as const;

function VideoCard({ video }: { video: Video }) {
  const summary = (
    <>
      <Poster url={video.thumbnail_url} />
      <Box px="xs" py={6}>
        <Text size="sm" fw={500} title={video.name} truncate>
          {video.name}
        </Text>
        <VideoStatus video={video} />
      </Box>
    </>
  );
  if (video.deleted_at || (video.status === "failed" && !video.clip_count)) {
    return (
      <Paper withBorder radius={6} role="group" aria-label={video.name} style={{ overflow: "hidden" }}>
        {summary}
        <Group gap="xs" px="xs" pb="xs">
          <VideoActions video={video} />
        </Group>
      </Paper>
    );
  }
  return <LinkCard to={String(video.id)}>{summary}</LinkCard>;
}

export function VideosPage() {
  const project = useProject();
  const { write } = useRights();
  const [show, setShow] = useUrlChoice("show", SHOWS);
  const [name, setName] = useUrlText("name");
  const filter = {
    name,
    limit: 60,
    ...(show === "deleted" ? { deleted: true } : show !== "all" && { status: show }),
  };
  const videos = useInfiniteQuery({
    ...paged(["videos", project.id, filter], (position) =>
      api.GET("/api/v1/projects/{id}/videos/", {
        params: { path: { id: project.id }, query: { ...filter, ...position } },
      }),
    ),
    placeholderData: keepPreviousData,
  });
  const empty =
    show === "all" && !name ? (
      <Empty icon={IconUpload} title="No videos yet">
        {write
          ? "Drop videos, pictures or a folder anywhere on this page. A video is cut into clips that you can search. If an upload is cut off, drop the same files again and it goes on from where it stopped."
          : "An annotator can upload some."}
      </Empty>
    ) : (
      <Empty icon={IconFilterOff} title="No videos match">
        Change the filters to see more.
      </Empty>
    );
  return (
    <Page title={`Videos · ${project.name}`}>
      <Group gap="xs">
        <FilterInput label="Filter by name" value={name} onChange={setName} />
        <Choice label="Status" value={show} options={SHOWS} onChange={setShow} />
        <Text size="sm" c="dimmed" flex={1}>
          {count(project.video_count, "video")} · {count(project.clip_count, "clip")}
        </Text>
        {write && <UploadControls project={project.id} />}
      </Group>
      <UploadPanel />
      <Loaded query={videos}>
        {(data) =>
          rowsOf(data).length ? (
            <LinkCards>
              {rowsOf(data).map((video) => (
                <VideoCard key={video.id} video={video} />
              ))}
            </LinkCards>
          ) : (
            empty
          )
        }
      </Loaded>
      <More pager={videos} />
    </Page>
  );
}
