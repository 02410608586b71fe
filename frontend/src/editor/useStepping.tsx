import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useSearchParams } from "react-router";

import type { Sample, Video } from "../api/types";
import { useQueueWalk } from "../cameras/queueWalk";
import { keptQuery, type editorLink } from "../frames/samples";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { Hint } from "../ui/states";
import { useViewer, type Place } from "./useViewer";

export type Stepping = ReturnType<typeof useStepping>;

/** The sampled frame that is this many steps from a place, through all of the project's videos. */
function stepped(samples: Sample[], { video, frame }: Place, steps: number): Place | undefined {
  const order = (sample: Sample) => sample.video_id - video || sample.frame - frame;
  const nearest =
    steps > 0
      ? samples.findIndex((each) => order(each) > 0)
      : samples.findLastIndex((each) => order(each) < 0);
  if (nearest < 0) return undefined;
  const found = samples[Math.min(Math.max(nearest + steps - Math.sign(steps), 0), samples.length - 1)]!;
  return { video: found.video_id, frame: found.frame };
}

/** An editor's viewer, which steps over all frames or over the sampled ones. `link` leads to that editor. */
export function useStepping(video: Video, link: typeof editorLink) {
  const { id, project } = video;
  const navigate = useNavigate();
  const [params] = useSearchParams();
  const [step, setStep] = useState(params.get("step") ?? "");
  const samples = useQuery(keptQuery(project)).data;
  const sampledOnly = step === "sampled" && samples?.length !== 0;
  const walk = useQueueWalk(video, step === "queue");
  const overSamples = (frame: number, steps: number) => stepped(samples ?? [], { video: id, frame }, steps);
  const viewer = useViewer(video, {
    start: Number(params.get("frame")) || 0,
    stepTo: sampledOnly ? overSamples : walk?.stepTo,
    onLeave: (place) => void navigate(link(project, { ...place, step })),
  });
  const toggle = () => setStep(sampledOnly ? "" : "sampled");
  useKeys("Stepping", [{ keys: ["S"], does: "Step over sampled frames only, or all", run: toggle }]);
  const own = samples?.filter((sample) => sample.video_id === id) ?? [];
  return { viewer, step, sampledOnly, toggle, samples, own, walk };
}

export function SampledOnly({ stepping: { sampledOnly, samples, toggle, walk } }: { stepping: Stepping }) {
  if (walk) return <Hint>{walk.position}</Hint>;
  return (
    <KeyButton
      shortcut="S"
      variant={sampledOnly ? "filled" : "default"}
      aria-pressed={sampledOnly}
      disabled={!samples?.length}
      onClick={toggle}
    >
      Sampled only
    </KeyButton>
  );
}
