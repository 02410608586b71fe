import { useQueries } from "@tanstack/react-query";
import { memo, useEffect, useRef, useState } from "react";

import type { Video } from "../api/types";
import { useKeys } from "../keys/useKeys";
import { BATCH, pictureQuery } from "../tracks/pictures";
import { useFrameData, useScene } from "../tracks/useScene";
import { CHUNK, startOf } from "../tracks/window";

const JUMP = 10;
const SAMPLED_PLAY_MS = 400;

export interface Place {
  video: number;
  frame: number;
}

interface Options {
  start: number;
  /** The first and last frame that can be reached. */
  range?: [number, number];
  /** For stepping over chosen frames only: the one that is this many steps from a frame, if any is. */
  stepTo?: (frame: number, steps: number) => Place | undefined;
  onLeave?: (place: Place) => void;
}

export type Viewer = ReturnType<typeof useViewer>;

/** Keeps a frame loaded, so that going to it takes no time. */
export const Ahead = memo(function Ahead({ video, frame }: Place) {
  useFrameData(video, frame);
  return null;
});

const Pictures = memo(function Pictures(props: { video: number; start: number; stop: number }) {
  const frames = Array.from({ length: props.stop - props.start }, (_, index) => props.start + index);
  useQueries({
    queries: frames.map((frame) => ({ ...pictureQuery(props.video, frame), notifyOnChangeProps: [] })),
  });
  return null;
});

export function Prefetch({ viewer: { video, scene, first, last, stepTo } }: { viewer: Viewer }) {
  if (!scene.ready) return null;
  if (stepTo) {
    const places = [1, 2, -1].flatMap((steps) => stepTo(scene.frame, steps) ?? []);
    return places.map((place, index) => <Ahead key={index} {...place} />);
  }
  const starts = [0, 1, -1, 2].map((batches) => startOf(scene.frame, BATCH) + batches * BATCH);
  return (
    <>
      {starts
        .filter((start) => start + BATCH > first && start <= last)
        .map((start) => (
          <Pictures
            key={start}
            video={video.id}
            start={Math.max(first, start)}
            stop={Math.min(last + 1, start + BATCH)}
          />
        ))}
      <Ahead video={video.id} frame={Math.min(last, startOf(scene.frame + 2 * BATCH, CHUNK))} />
    </>
  );
}

/**
 * Moving through a video. `frame` is where the person is heading. The scene stays on the last frame whose
 * picture and boxes have both arrived, so a box is never shown, or drawn, on another frame's picture.
 */
export function useViewer(video: Video, { start, range, stepTo, onLeave }: Options) {
  const [first, last] = range ?? [0, video.frame_count! - 1];
  const within = (frame: number) => Math.min(Math.max(Math.round(frame), first), last);
  const [frame, setFrame] = useState(within(start));
  const [shown, setShown] = useState(frame);
  const [wantsPlay, setPlaying] = useState(false);
  const coming = useFrameData(video.id, frame);
  if (coming.ready && shown !== frame) setShown(frame);
  const scene = useScene(video.id, shown);

  const following = stepTo ? stepTo(frame, 1) : { video: video.id, frame: frame + 1 };
  const next = following?.video === video.id && following.frame <= last ? following.frame : null;
  const playing = wantsPlay && next !== null;
  // The mean frame time only paces the playing; no frame number is derived from it.
  const period = stepTo ? SAMPLED_PLAY_MS : (1000 * (video.duration_s ?? 0)) / video.frame_count!;
  const due = useRef(0);
  useEffect(() => {
    if (!playing || shown !== frame) return;
    const wait = Math.max(0, due.current - performance.now());
    const timer = setTimeout(() => {
      due.current = performance.now() + period;
      setFrame(next);
    }, wait);
    return () => clearTimeout(timer);
  }, [playing, shown, frame, next, period]);

  function seek(to: number) {
    setPlaying(false);
    setFrame(within(to));
  }
  function step(steps: number) {
    const place = stepTo ? stepTo(frame, steps) : { video: video.id, frame: frame + steps };
    if (place?.video === video.id) seek(place.frame);
    else if (place) onLeave?.(place);
  }
  function togglePlay() {
    if (next === null && !stepTo) setFrame(first);
    setPlaying(!playing);
  }
  useKeys("Frames", [
    { keys: ["Space"], does: "Play or pause", run: togglePlay },
    {
      keys: ["D", "F"],
      does: "Step back or forward",
      run: (key) => step(key === "F" ? 1 : -1),
      repeats: true,
    },
    {
      keys: ["C", "V"],
      does: `Jump ${JUMP} back or forward`,
      run: (key) => step(key === "V" ? JUMP : -JUMP),
      repeats: true,
    },
    { keys: ["Home", "End"], does: "First or last frame", run: (key) => seek(key === "End" ? last : first) },
  ]);
  const failed = coming.failed ?? scene.failed;
  return { video, frame, scene, first, last, playing, failed, stepTo, seek, step, togglePlay };
}
