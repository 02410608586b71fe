import { Center, Text } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useRef, useState, type Ref } from "react";

import { refresh } from "../api/cache";
import type { Clip, Video } from "../api/types";
import { ROUNDING } from "../clips/ClipPlayer";
import { useKeys } from "../keys/useKeys";
import { useUrlText } from "../ui/address";

type Playback = ReturnType<typeof usePlayback>[1];

/** The video element's ref, and its position: kept in the URL while paused, and driven by the keys. */
export function usePlayback(clips: Clip[]) {
  const player = useRef<HTMLVideoElement>(null);
  const [shared, share] = useUrlText("t");
  const [time, setTime] = useState((Number(shared) || 0) + ROUNDING);
  const shareSoon = useDebouncedCallback((seconds: number) => share(seconds.toFixed(3)), 400);
  const index = Math.max(
    0,
    clips.findLastIndex((clip) => clip.start_s <= time),
  );

  function seek(seconds: number) {
    setTime(Math.max(0, seconds));
    if (player.current) player.current.currentTime = Math.max(0, seconds);
  }
  // A refusal to play is either a pause that came first, or is reported by the error event.
  const play = () => void player.current?.play().catch(() => undefined);

  function step(key: string) {
    const clip = clips[index];
    if (!clip || clip.start_frame === null || clip.end_frame === null) return;
    player.current?.pause();
    // The clip's mean frame time: near enough for looking, and no frame number is derived from it.
    const frame = (clip.end_s - clip.start_s) / (clip.end_frame - clip.start_frame);
    seek(time + (key === "F" ? frame : -frame));
  }
  function jump(key: string) {
    const clip = clips[index + (key === "V" ? 1 : -1)];
    if (clip) seek(clip.start_s + ROUNDING);
  }
  useKeys("Video", [
    {
      keys: ["Space"],
      does: "Play or pause",
      run: () => (player.current?.paused ? play() : player.current?.pause()),
    },
    { keys: ["D", "F"], does: "Step back or forward", run: step, repeats: true },
    { keys: ["C", "V"], does: "Previous or next clip", run: jump, repeats: true },
  ]);

  const playback = {
    time,
    seek,
    playFrom(clip: Clip) {
      seek(clip.start_s + ROUNDING);
      play();
    },
    follow(element: HTMLVideoElement) {
      if (element.seeking || !element.readyState) return;
      setTime(element.currentTime);
      if (element.paused) shareSoon(Math.max(0, element.currentTime - ROUNDING));
    },
  };
  return [player, playback] as const;
}

export function VideoPlayer({
  ref,
  video,
  playback,
}: {
  ref: Ref<HTMLVideoElement>;
  video: Video;
  playback: Playback;
}) {
  // A newly signed link would restart the video, so the first one is kept until it fails.
  const [working, setWorking] = useState<string | null>(null);
  const [failed, setFailed] = useState<string | null>(null);
  const url = working ?? video.play_url;
  return (
    <Center h="48vh" bg="#101113" bdrs={6} style={{ overflow: "hidden" }}>
      {url && url !== failed ? (
        <video
          ref={ref}
          src={url}
          controls
          playsInline
          style={{ width: "100%", height: "100%" }}
          onLoadedMetadata={({ currentTarget }) => {
            currentTarget.currentTime = playback.time;
            setWorking(url);
          }}
          onTimeUpdate={({ currentTarget }) => playback.follow(currentTarget)}
          onError={() => {
            setFailed(url);
            setWorking(null);
            void refresh("video");
          }}
        />
      ) : (
        <Text size="sm" c="gray.4">
          {url
            ? "The video could not be loaded. Reload the page to try again."
            : "There is no playable copy of this video yet."}
        </Text>
      )}
    </Center>
  );
}
