import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Clip } from "../api/types";
import { ClipPlayer } from "./ClipPlayer";
import classes from "./clips.module.css";

export type Motion = "still" | "ready" | "playing";

interface Props {
  clip: Clip;
  motion: Motion;
  sound?: boolean;
  children?: ReactNode;
}

/** Clips that came with imported embeddings have no frames until their video is uploaded. */
const hasFootage = (clip: Clip) => clip.start_frame !== null;
const lacks = (clip: Clip) => hasFootage(clip) && !clip.play_url;

/** A clip's thumbnail, and its player on top when wanted. Renews links that are missing or have expired. */
export function ClipPicture({ clip: given, motion, sound, children }: Props) {
  const [broken, setBroken] = useState<string[]>([]);
  const usable = (url: string | null) => (url && !broken.includes(url) ? url : null);
  const renewed = useQuery({
    // Two renewals for each spell on screen: an unplayable file must not cause an endless loop.
    queryKey: ["clip", given.id, Math.min(broken.length, 2)],
    queryFn: () => body(api.GET("/api/v1/clips/{id}/", byId(given.id))),
    enabled: broken.length > 0 || (motion === "playing" && lacks(given)),
    refetchInterval: ({ state }) => (state.data && lacks(state.data) ? 3000 : false),
    refetchOnWindowFocus: false,
    gcTime: 0,
  }).data;
  const thumbnail = usable(given.thumbnail_url) ?? usable(renewed?.thumbnail_url ?? null);
  const video = usable(given.play_url) ?? usable(renewed?.play_url ?? null);
  const markBroken = (url: string) => () => setBroken((urls) => [...urls, url]);

  return (
    <div className={classes.picture}>
      {thumbnail && (
        <img
          className={classes.layer}
          src={thumbnail}
          alt=""
          loading="lazy"
          draggable={false}
          onError={markBroken(thumbnail)}
        />
      )}
      {video && motion !== "still" && (
        <ClipPlayer
          key={given.id}
          clip={given}
          url={video}
          playing={motion === "playing"}
          sound={sound}
          onError={markBroken(video)}
        />
      )}
      {!video && motion === "playing" && renewed && (
        <span className={classes.notice}>
          {renewed.play_url ? "The video could not be loaded" : "A playable copy is being made"}
        </span>
      )}
      {!hasFootage(given) && <span className={classes.notice}>Video not uploaded</span>}
      {children}
    </div>
  );
}
