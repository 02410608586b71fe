import { queryOptions } from "@tanstack/react-query";

import { api, ApiError, body } from "../api/client";
import { patience } from "../api/durable";
import type { Frame } from "../api/types";

type Size = "small" | "editor" | "full";

export type Picture = Frame & { image: HTMLImageElement };

interface Wish {
  video: number;
  frame: number;
  size: Size;
  signal: AbortSignal;
  resolve: (frame: Frame) => void;
  reject: (error: unknown) => void;
}

/** Frames a request. More would keep a jump waiting behind what was only fetched ahead. */
export const BATCH = 16;
const KEPT_MS = 20_000;

let wishes: Wish[] = [];
let asking = false;

/** Asks for one batch at a time, so that frames which a person has scrubbed past are never decoded. */
async function ask(): Promise<void> {
  for (;;) {
    wishes = wishes.filter(({ signal }) => !signal.aborted);
    if (!wishes[0]) break;
    const { video, size } = wishes[0];
    const batch = wishes.filter((wish) => wish.video === video && wish.size === size).slice(0, BATCH);
    wishes = wishes.filter((wish) => !batch.includes(wish));
    const params = { path: { id: video }, query: { size, frame: batch.map(({ frame }) => frame) } };
    try {
      const { results } = await body(api.GET("/api/v1/videos/{id}/frames/", { params, signal: patience() }));
      for (const wish of batch) wish.resolve(results.find(({ frame }) => frame === wish.frame)!);
    } catch (error) {
      for (const wish of batch) wish.reject(error);
    }
  }
  asking = false;
}

function load(frame: Frame): Promise<Picture> {
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.onload = () => resolve({ ...frame, image });
    image.onerror = () =>
      reject(new ApiError(0, { code: "storage", detail: `Storage did not give frame ${frame.frame}.` }));
    image.src = frame.url;
  });
}

/** One frame's picture, loaded. Those that are wanted at the same moment are decoded in one pass. */
export function pictureQuery(video: number, frame: number, size: Size = "editor") {
  return queryOptions({
    queryKey: ["picture", video, size, frame],
    queryFn: ({ signal }) =>
      new Promise<Frame>((resolve, reject) => {
        wishes.push({ video, frame, size, signal, resolve, reject });
        if (!asking) setTimeout(() => void ask());
        asking = true;
      }).then(load),
    staleTime: Infinity,
    gcTime: KEPT_MS,
  });
}
