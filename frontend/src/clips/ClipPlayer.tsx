import { useEffect, useRef } from "react";

import type { Clip } from "../api/types";
import classes from "./clips.module.css";

interface Props {
  clip: Clip;
  url: string;
  /** When false the clip is only loaded, ready to start at once. */
  playing: boolean;
  sound?: boolean;
  onError: () => void;
}

/** Seconds. Containers round timestamps to the millisecond at worst. */
export const ROUNDING = 0.002;

/**
 * Loops one clip of a whole video.
 *
 * A video element overshoots by a frame or two before a script can rewind it, which would flash the
 * next shot. So the element is hidden, and only frames inside the clip are copied to a canvas.
 */
export function ClipPlayer({ clip, url, playing, sound = false, onError }: Props) {
  const videoRef = useRef<HTMLVideoElement>(null);
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const barRef = useRef<HTMLDivElement>(null);
  const { start_s: start, end_s: end } = clip;

  useEffect(() => {
    const video = videoRef.current!;
    video.src = `${url}#t=${start + ROUNDING}`;
    return () => {
      // A removed element keeps its connection, and a browser allows only six to one host.
      video.removeAttribute("src");
      video.load();
    };
  }, [url, start]);

  useEffect(() => {
    const [video, canvas, bar] = [videoRef.current!, canvasRef.current!, barRef.current!];
    if (!playing) return;
    const rewind = () => {
      video.currentTime = start + ROUNDING;
    };
    // A refusal to play is either a pause that came first, or is reported by the error event.
    const play = () => void video.play().catch(() => undefined);
    const restart = () => {
      rewind();
      play();
    };
    function onFrame(_now: number, { mediaTime }: VideoFrameCallbackMetadata) {
      request = video.requestVideoFrameCallback(onFrame);
      if (video.seeking) return;
      // On a busy machine the picture is ahead of the frame being reported, so the clock counts too.
      if (Math.max(mediaTime, video.currentTime) >= end - ROUNDING) return rewind();
      if (mediaTime < start - ROUNDING) return;
      const width = Math.min(video.videoWidth, Math.round(canvas.clientWidth * devicePixelRatio));
      const height = Math.round((width * video.videoHeight) / video.videoWidth);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      canvas.getContext("2d")!.drawImage(video, 0, 0, width, height);
      bar.style.scale = `${(mediaTime - start) / (end - start)} 1`;
    }
    let request = video.requestVideoFrameCallback(onFrame);
    video.addEventListener("ended", restart);
    play();
    return () => {
      video.cancelVideoFrameCallback(request);
      video.removeEventListener("ended", restart);
      video.pause();
    };
  }, [playing, start, end, url]);

  return (
    <>
      <video
        ref={videoRef}
        className={classes.source}
        muted={!sound}
        playsInline
        preload="auto"
        onError={onError}
      />
      <canvas ref={canvasRef} className={classes.layer} />
      <div ref={barRef} className={classes.elapsed} />
    </>
  );
}
