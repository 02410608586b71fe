import type { Clip } from "../api/types";

/** Pages of a changing ranking can overlap. A clip keeps its first place. */
export function distinctClips<T extends { clip: Clip }>(items: T[]): T[] {
  return [...new Map(items.map((item) => [item.clip.id, item])).values()];
}
