import { Box, Group, Image, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";

import { api, body } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { Clip, Video } from "../api/types";
import { ClipGrid } from "../clips/ClipGrid";
import { useCursor } from "../clips/useCursor";
import { editorLink, maskEditorLink } from "../frames/samples";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { pictureQuery } from "../tracks/pictures";
import { useIdParam } from "../ui/address";
import { Page } from "../ui/Page";
import { Failure, Loaded } from "../ui/states";
import { Events, useEvents } from "./Events";
import { Recording } from "./Recording";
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

function Still({ video }: { video: Video }) {
  const picture = useQuery(pictureQuery(video.id, 0));
  return (
    <Loaded query={picture}>
      {({ url }) => <Image src={url} alt={video.name} h="48vh" fit="contain" bg="#101113" bdrs={6} />}
    </Loaded>
  );
}

const EDITORS = {
  boxes: { key: "B", link: editorLink },
  masks: { key: "M", link: maskEditorLink },
};

/** Opens an editor on the frame that the player shows. */
function Draw({
  what,
  video: { id, project },
  time_s,
}: {
  what: keyof typeof EDITORS;
  video: Video;
  time_s: number;
}) {
  const { key, link } = EDITORS[what];
  const navigate = useNavigate();
  const open = useMutation({
    mutationFn: () =>
      body(api.GET("/api/v1/videos/{id}/frame-at/", { params: { path: { id }, query: { time_s } } })),
    onSuccess: ({ frame }) => navigate(link(project, { video: id, frame })),
  });
  useKeys(`Draw ${what}`, [{ keys: [key], does: `Draw ${what} on this frame`, run: () => open.mutate() }]);
  return (
    <KeyButton shortcut={key} size="compact-xs" loading={open.isPending} onClick={() => open.mutate()}>
      Draw {what}
    </KeyButton>
  );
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
  const events = useEvents(id);
  const [player, playback] = usePlayback(clips.data ?? NONE);
  const duration = video.duration_s ?? clips.data?.at(-1)?.end_s;

  function playFrom(clip: Clip) {
    playback.playFrom(clip);
    scrollTo({ top: 0 });
  }
  return (
    <Page headed title={video.name}>
      <Group gap="xs" align="start">
        <Box flex={1} miw={0}>
          <Title order={1}>{video.name}</Title>
          <VideoStatus video={video} />
        </Box>
        {video.frame_count && <Draw what="boxes" video={video} time_s={playback.time} />}
        {video.frame_count && <Draw what="masks" video={video} time_s={playback.time} />}
        <Recording video={video} />
        <VideoActions video={video} onDeleted={() => navigate(`/projects/${video.project}/videos`)} />
      </Group>
      {video.still ? <Still video={video} /> : <VideoPlayer ref={player} video={video} playback={playback} />}
      {!video.still && duration && (
        <Timeline
          project={video.project}
          duration={duration}
          time={playback.time}
          clips={clips.data ?? NONE}
          scores={scores.data?.results ?? NONE}
          events={events.data ?? NONE}
          onSeek={playback.seek}
        />
      )}
      {!video.still && video.frame_count && (
        <Events video={id} events={events.data ?? NONE} time={playback.time} onSeek={playback.seek} />
      )}
      <Failure error={events.error} retry={events.refetch} />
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
