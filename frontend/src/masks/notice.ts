import type { MaskTools } from "./useMaskTools";

/** What to do next, for someone who may edit. */
export function noticeOf({
  tool,
  selection,
  region,
  step,
  drawnClass,
  emptied,
}: MaskTools): string | undefined {
  const { mask, track } = selection;
  if (tool === "box") return `Drag a box around the ${drawnClass?.name}, or click on it.`;
  if (tool === "polygon") return `Click a few points around the ${drawnClass?.name}, then press Enter.`;
  if (emptied) return "That left the mask without a pixel, so it is gone. Ctrl+Z goes back.";
  if (!mask) return track && `Enter makes the mask of ${track.name}.`;
  if (tool === "click")
    return "Click what is missing; right-click what is too much. Enter goes on to the regions.";
  if (tool !== "region") return "The keys , and . change the size. Shift and a drag pans.";
  if (mask.waiting) return undefined;
  if (region?.drawing) return "Click around the object’s part of this region, then press Enter.";
  if (region) return "Drag or add points where the outline is off. Enter accepts the region.";
  if (!step) return "Enter shows where this mask is least sure.";
  return step.region
    ? "More work no longer pays. Esc finishes; Enter goes on all the same."
    : "No region is left to check. Esc finishes.";
}
