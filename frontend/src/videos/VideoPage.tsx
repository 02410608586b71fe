import { Box, Group, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";

import { api, body } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { Clip, Video } from "../api/types";
import { ClipGrid } from "../clips/ClipGrid";
import { useCursor } from "../clips/useCursor";
import { useIdParam } from "../ui/address";
import { Page } from "../ui/Page";
import { Failure, Loaded } from "../ui/states";
import { Timeline } from "./Timeline";
import { videoQuery } from "./video";
import { VideoActions } from "./VideoActions";
import { usePlayback, VideoPlayer } from "./VideoPlayer";
import { VideoStatus } from "./VideoStatus";

const CLIPS_A_PAGE = 48;
const NONE: never[] = [];

function Clips({ clips, onOpen }: { clips: Clip[]; onOpen: (clip: Clip) => void }) {
  const [shown, setShown] = useState(CLIPS_A_PAGE);
  const items = clips.slice(0, shown).map((clip) => ({ clip }));
  const cursor = useCursor(items.map(({ clip }) => clip.id));
  const pager = {
    hasNextPage: shown < clips.length,
    fetchNextPage: () => setShown(shown + CLIPS_A_PAGE),
    isFetchingNextPage: false,
    isFetchNextPageError: false,
    error: null,
  };
  return <ClipGrid items={items} cursor={cursor} pager={pager} onOpen={onOpen} />;
}

function Watch({ video }: { video: Video }) {
  const { id } = video;
  const navigate = useNavigate();
  const clips = useQuery({
    queryKey: ["video-clips", id, video.clip_count],
    queryFn: () =>
      allRows((position) =>
        api.GET("/api/v1/videos/{id}/clips/", {
          params: { path: { id }, query: { limit: 1000, ...position } },
        }),
      ),
    placeholderData: (previous) => previous,
  });
  const scores = useQuery({
    queryKey: ["video", id, "scores"],
    queryFn: () => body(api.GET("/api/v1/videos/{id}/scores/", byId(id))),
  });
  const [player, playback] = usePlayback(clips.data ?? NONE);
  const duration = video.duration_s ?? clips.data?.at(-1)?.end_s;

  function playFrom(clip: Clip) {
    playback.playFrom(clip);
    scrollTo({ top: 0 });
  }
  return (
    <Page title={video.name}>
      <Group gap="xs" align="start">
        <Box flex={1} miw={0}>
          <Title order={1}>{video.name}</Title>
          <VideoStatus video={video} />
        </Box>
        <VideoActions video={video} onDeleted={() => navigate(`/projects/${video.project}/videos`)} />
      </Group>
      <VideoPlayer ref={player} video={video} playback={playback} />
      {duration && (
        <Timeline
          project={video.project}
          duration={duration}
          time={playback.time}
          clips={clips.data ?? NONE}
          scores={scores.data?.results ?? NONE}
          onSeek={playback.seek}
        />
      )}
      <Failure error={scores.error} retry={scores.refetch} />
      <Loaded query={clips}>{(rows) => <Clips clips={rows} onOpen={playFrom} />}</Loaded>
    </Page>
  );
}

export function VideoPage() {
  const id = useIdParam("video");
  const video = useQuery(videoQuery(id));
  return <Loaded query={video}>{(data) => <Watch key={id} video={data} />}</Loaded>;
}
