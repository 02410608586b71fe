import { useState } from "react";

import type { MaskInput } from "../api/types";
import { tell } from "../editor/trackActions";
import type { Viewer } from "../editor/useViewer";
import { useMaskOutbox } from "../labels/OutboxProvider";
import type { Box } from "../tracks/keyframes";
import { isRecipe, type Draft, type Recipe } from "./masks";
import type { ShownMask } from "./useMasks";

const MOST_STEPS = 200;
/** The server takes 200 inputs. Well before that, work goes on from the mask as it is. */
const [RESTART_AT, MOST_INPUTS] = [150, 200];

interface Step {
  key: string;
  before: Draft | null;
  after: Draft | null;
}

export type MaskEdits = ReturnType<typeof useMaskEdits>;

function recipeOf({ draft: { shape }, rle, waiting }: ShownMask): Recipe {
  const goesOn = isRecipe(shape) && (waiting || shape.inputs.length < RESTART_AT);
  return goesOn ? { start: shape.start, inputs: shape.inputs } : { start: { mask: rle }, inputs: [] };
}

/** Changes to a video's masks, with undo and redo. `onTravel` names the mask that one of those changed. */
export function useMaskEdits({ video, seek }: Viewer, onTravel: (key: string) => void) {
  const outbox = useMaskOutbox();
  const [{ undos, redos }, setHistory] = useState<{ undos: Step[]; redos: Step[] }>({ undos: [], redos: [] });

  function apply({ key, before, after }: Step, insist = false) {
    outbox.add({ video: video.id, frame: (after ?? before)!.frame, key, wanted: after }, insist);
  }
  function act(step: Step) {
    apply(step);
    setHistory(({ undos }) => ({ undos: [...undos.slice(-MOST_STEPS), step], redos: [] }));
  }
  function travel(back: boolean) {
    const [from, to] = back ? [undos, redos] : [redos, undos];
    const step = from.at(-1);
    if (!step) return;
    apply(back ? { key: step.key, before: step.after, after: step.before } : step);
    const [rest, grown] = [from.slice(0, -1), [...to, step]];
    setHistory(back ? { undos: rest, redos: grown } : { undos: grown, redos: rest });
    seek((step.after ?? step.before)!.frame);
    onTravel(step.key);
  }
  const change = ({ key, draft }: ShownMask, to: Partial<Draft>) =>
    act({ key, before: draft, after: { ...draft, ...to } });

  return {
    change,
    create: (key: string, draft: Draft) => act({ key, before: null, after: draft }),
    remove: ({ key, draft }: ShownMask) => act({ key, before: draft, after: null }),
    sendBack: ({ key, draft }: ShownMask) => apply({ key, before: draft, after: draft }, true),
    give(mask: ShownMask, input: MaskInput) {
      const { start, inputs } = recipeOf(mask);
      if (inputs.length < MOST_INPUTS) change(mask, { shape: { start, inputs: [...inputs, input] } });
      else tell("The server has to answer your earlier work on this mask first.");
    },
    /** Asks for the suggested region, or for this one. The pixels stay as they are. */
    look(mask: ShownMask, window?: Box) {
      const { key, draft } = mask;
      apply({ key, before: draft, after: { ...draft, shape: { ...recipeOf(mask), window } } });
    },
    undo: () => travel(true),
    redo: () => travel(false),
    mayUndo: undos.length > 0,
    mayRedo: redos.length > 0,
    saving: outbox.state.unsent.size > 0,
    retry: () => outbox.retry(),
  };
}
