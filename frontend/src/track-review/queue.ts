import { api } from "../api/client";
import type { Flag, ListedMask, QueuedFrame, QueuedTrack } from "../api/types";
import type { Place } from "../editor/useViewer";

export const KINDS = [
  { value: "tracks", label: "Tracks" },
  { value: "frames", label: "Frames" },
  { value: "masks", label: "Masks" },
] as const;

export const SHOWS = [
  { value: "waiting", label: "To review" },
  { value: "returned", label: "Returned to you" },
  { value: "mine", label: "Yours, unsigned" },
  { value: "approved", label: "Approved" },
  { value: "rejected", label: "Rejected" },
] as const;

const FILTERS = {
  waiting: { status: "unsigned", mine: false },
  returned: { status: "rejected", mine: true },
  mine: { status: "unsigned", mine: true },
  approved: { status: "approved" },
  rejected: { status: "rejected" },
} as const;

export type Kind = (typeof KINDS)[number]["value"];
export type Show = (typeof SHOWS)[number]["value"];
export type Queued = QueuedTrack | QueuedFrame | ListedMask;

export const isTrack = (item: Queued) => "spans" in item;
export const isMask = (item: Queued) => "rle" in item;

export function readQueue(
  id: number,
  kind: Kind,
  show: Show,
  more: object,
): Promise<{ data?: { next?: string | null; results: Queued[] } }> {
  const query = { ...FILTERS[show], ...more };
  const path = kind === "frames" ? "statements" : kind;
  return api.GET(`/api/v1/projects/{id}/${path}/`, { params: { path: { id }, query } });
}

export function strongest(flags: Flag[] | null): Flag | undefined {
  return flags?.toSorted((a, b) => b.strength - a.strength)[0];
}

/** Where to look first. */
export function placeOf(item: Queued): Place {
  const frame = isTrack(item)
    ? (strongest(item.flags)?.frame ?? item.least_trusted_frame ?? item.first_frame)
    : item.frame;
  return { video: item.video_id, frame };
}
