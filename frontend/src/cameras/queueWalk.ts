import { useQuery } from "@tanstack/react-query";

import { HOLD_STILL } from "../api/cache";
import type { Video } from "../api/types";
import type { Place } from "../editor/useViewer";
import { queueQuery } from "./cameras";

export const WALK = "camera-queue-walk";

/** Steps through the queue as it stood when the walk began, so that a frame just labelled can be returned to. */
export function useQueueWalk({ id, project }: Video, enabled: boolean) {
  // Outlasts the moment between one still's editor and the next one's.
  const { data } = useQuery({ ...queueQuery(project, WALK), ...HOLD_STILL, gcTime: 60_000, enabled });
  if (!enabled || !data) return undefined;
  const videos = data.filter((each) => each.ready || each.video === id).map((each) => each.video);
  const index = videos.indexOf(id);
  function stepTo(_: number, steps: number): Place | undefined {
    const video = videos[Math.min(Math.max(index + steps, 0), videos.length - 1)];
    return video === undefined || video === id ? undefined : { video, frame: 0 };
  }
  return {
    stepTo,
    position: index < 0 ? "Not in the queue" : `${index + 1} of ${videos.length} in the queue`,
  };
}
