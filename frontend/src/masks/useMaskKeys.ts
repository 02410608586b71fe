import type { ObjectClass } from "../api/types";
import { ARROWS, cycle } from "../editor/useTools";
import type { Point } from "../editor/useZoom";
import { useKeys, type Binding } from "../keys/useKeys";
import { useRights } from "../session/session";
import type { MaskTools, Tool } from "./useMaskTools";

export const TOOLS: { tool: Tool; key: string; label: string; does: string }[] = [
  { tool: "box", key: "N", label: "New mask", does: "New mask from a box or a click" },
  { tool: "polygon", key: "Shift+N", label: "Polygon", does: "New mask from a polygon" },
  { tool: "region", key: "1", label: "Regions", does: "Work through the suggested regions" },
  { tool: "click", key: "2", label: "Clicks", does: "Click parts in or out" },
  { tool: "brush", key: "3", label: "Brush", does: "Brush" },
  { tool: "eraser", key: "4", label: "Eraser", does: "Eraser" },
];

const BRUSH_STEP = 1.3;
/** On the screen. */
const NUDGE_PX = 3;

export function useMaskKeys(tools: MaskTools, classes: ObjectClass[]): void {
  const { write } = useRights();
  const { selection, edits, region, extent } = tools;
  const [, view] = tools.zoom;

  function switchView() {
    const atRegion = region && view.seen[3] < 1.5 * region.window[3];
    if (extent) view.show(region && !atRegion ? region.window : extent);
  }
  useKeys("Masks", [
    {
      keys: ["[", "]"],
      does: "Previous or next mask or track",
      run: (key) => selection.cycle(key === "]" ? 1 : -1),
    },
    { keys: ["Z"], does: "Zoom to the whole mask, or to its region", run: switchView },
    { keys: ["Esc"], does: "Put the tool down, or select nothing", run: tools.cancel },
  ]);

  const editing: Binding[] = [
    ...TOOLS.map(({ tool, key, does }) => ({ keys: [key], does, run: () => tools.take(tool) })),
    {
      keys: [",", "."],
      does: "Smaller or larger brush",
      run: (key) => tools.resize(key === "." ? BRUSH_STEP : 1 / BRUSH_STEP),
      repeats: true,
    },
    {
      keys: ["L"],
      does: "Next class to draw",
      run: () => tools.setClassId(cycle(classes, tools.drawnClass, 1)?.id ?? 0),
    },
    { keys: ["G"], does: "Carry the mask to its track’s next sampled frame", run: tools.tracks.carry },
    {
      keys: ["Delete", "Backspace"],
      does: "Delete the chosen point, or else the mask",
      run: () =>
        region?.changed || region?.at ? region.remove() : selection.mask && edits.remove(selection.mask),
    },
    { keys: ["Ctrl+Z"], does: "Undo", run: tools.undo },
    { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], does: "Redo", run: edits.redo },
  ];
  useKeys("Editing", write ? editing : []);

  const inRegion: Binding[] = [
    { keys: ["Enter"], does: "Accept the region; close a polygon; start from a track", run: tools.confirm },
    {
      keys: ["E", "R"],
      does: "Previous or next point",
      run: (key) => region?.choose(key === "R" ? 1 : -1),
      repeats: true,
    },
    {
      keys: Object.keys(ARROWS),
      does: "Move the point",
      run: (key) => region?.nudge(ARROWS[key]!.map((by) => (by * NUDGE_PX) / view.scale) as Point),
      repeats: true,
    },
    { keys: ["W"], does: "Draw the outline anew; again, one more", run: () => region?.redraw() },
  ];
  useKeys("The region", write ? inRegion : []);
}
