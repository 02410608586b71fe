import { useParams } from "react-router";

import type { Clip } from "../api/types";

/** Where a clip leads. Inside a concept, a search stays in that concept so that its hits can be answered. */
export function useClipLinks() {
  const { project, concept } = useParams();
  const base = `/projects/${project}`;
  return {
    similar: (clip: Clip) => `${concept ? `${base}/concepts/${concept}` : base}/search?clip=${clip.id}`,
    video: (clip: Clip) => `${base}/videos/${clip.video_id}?t=${clip.start_s}`,
  };
}
