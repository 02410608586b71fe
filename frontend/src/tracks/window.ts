import { queryOptions } from "@tanstack/react-query";

import { queryClient } from "../api/cache";
import { api, body } from "../api/client";
import { allRows } from "../api/paging";
import type { FrameStatement, Track } from "../api/types";

/** Frames whose tracks are loaded together, and shown together on the timeline. */
export const WINDOW = 300;
/** Frames whose boxes are loaded together. It divides the window. */
export const CHUNK = 50;
const KEPT_MS = 30_000;

export const startOf = (frame: number, length: number) => frame - (frame % length);

const reaches = (track: Track, start: number, length: number) =>
  !track.deleted && track.first_frame < start + length && track.last_frame >= start;

export interface Window {
  /** Whether the tracker is at work anywhere in the video. What it finds may reach into this window. */
  tracking: boolean;
  tracks: Track[];
  statements: FrameStatement[];
}

export function statementsIn(id: number, start: number, stop: number) {
  const query = { start, stop, limit: WINDOW };
  return body(api.GET("/api/v1/videos/{id}/statements/", { params: { path: { id }, query } }));
}

export function windowQuery(id: number, frame: number) {
  const start = startOf(frame, WINDOW);
  const stop = start + WINDOW;
  const list = (query: object) => api.GET("/api/v1/videos/{id}/tracks/", { params: { path: { id }, query } });
  return queryOptions({
    queryKey: ["window", id, start],
    async queryFn(): Promise<Window> {
      // Asked first: if the tracker had finished by then, the tracks below hold all that it found.
      const waiting = await body(list({ tracking: true, limit: 1 }));
      const [tracks, { results }] = await Promise.all([
        allRows((position) => list({ start, stop, limit: 1000, ...position })),
        statementsIn(id, start, stop),
      ]);
      return { tracking: waiting.results.length > 0, tracks, statements: results };
    },
    staleTime: ({ state }) => (state.data?.tracking ? 0 : 2000),
    gcTime: KEPT_MS,
  });
}

/** The key names the tracks' revisions, so the boxes are read again exactly when one has changed. */
export function boxesQuery(id: number, frame: number, tracks: Track[] | undefined) {
  const start = startOf(frame, CHUNK);
  const revisions = tracks?.filter((track) => reaches(track, start, CHUNK)).map(({ revision }) => revision);
  // One frame more, for an edit that pins the box on the next frame.
  const params = { path: { id }, query: { start, stop: start + CHUNK + 1 } };
  return queryOptions({
    queryKey: ["boxes", id, start, revisions?.join()],
    queryFn: async () =>
      revisions?.length ? (await body(api.GET("/api/v1/videos/{id}/boxes/", { params }))).results : [],
    enabled: revisions !== undefined,
    staleTime: Infinity,
    gcTime: KEPT_MS,
  });
}

/** Puts what the server has just saved into the loaded windows, which are then read again. */
export async function showSaved(video: number, saved: Partial<Window>): Promise<void> {
  const filter = { queryKey: ["window", video] };
  await queryClient.cancelQueries(filter);
  const { tracks = [], statements = [] } = saved;
  const joined = <T extends { id: number }>(held: T[], news: T[]) =>
    [...new Map([...held, ...news].map((row) => [row.id, row])).values()].toSorted((a, b) => a.id - b.id);
  for (const [key, held] of queryClient.getQueriesData<Window>(filter)) {
    if (!held) continue;
    queryClient.setQueryData<Window>(key, {
      tracking: held.tracking || tracks.some((track) => track.tracking),
      tracks: joined(held.tracks, tracks).filter((track) => reaches(track, key[2] as number, WINDOW)),
      statements: joined(held.statements, statements),
    });
  }
  void queryClient.invalidateQueries(filter);
}
