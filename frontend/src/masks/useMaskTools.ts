import { useLocalStorage } from "@mantine/hooks";
import { useEffectEvent, useLayoutEffect, useState } from "react";

import type { MaskInput, MaskStart, ObjectClass } from "../api/types";
import { dragged } from "../editor/BoxShape";
import { tell } from "../editor/trackActions";
import type { Stepping } from "../editor/useStepping";
import { useZoom, type Point } from "../editor/useZoom";
import { useRights } from "../session/session";
import { clipped, newKey, type Box } from "../tracks/keyframes";
import type { Pen } from "./MaskStage";
import { clamped, distance, rounded } from "./rings";
import { useMaskEdits } from "./useMaskEdits";
import { useMasks } from "./useMasks";
import { useRegion } from "./useRegion";
import { useSelection } from "./useSelection";
import { useTrackMasks } from "./useTrackMasks";

export type Tool = "box" | "polygon" | "region" | "click" | "brush" | "eraser";
export type MaskTools = ReturnType<typeof useMaskTools>;

/** The server's limits. */
const [MOST_POINTS, MOST_RADIUS] = [2000, 500];
/** A region that the person picks: its least side, and its share of what is in view. */
const [SMALLEST_WINDOW, WINDOW_SHARE] = [50, 0.15];

export const boxOf = (trail: Point[]): Box =>
  dragged([...trail[0]!, 0, 0], "se", trail.at(-1)![0] - trail[0]![0], trail.at(-1)![1] - trail[0]![1]);

/** Without the points that change nothing, and never more than the server takes. */
function thinned(trail: Point[], apart: number): Point[] {
  const kept = [trail[0]!];
  for (const point of trail) if (distance(point, kept.at(-1)!) >= apart) kept.push(point);
  return kept.length < MOST_POINTS ? [...kept, trail.at(-1)!].map(rounded) : thinned(trail, 2 * apart);
}

/** The mask editor's state, and what each gesture does with the tool in hand. */
export function useMaskTools(stepping: Stepping, classes: ObjectClass[], onNoClass: () => void) {
  const { viewer } = stepping;
  const { video, scene } = viewer;
  const picture: Box = [0, 0, video.width!, video.height!];
  const { write } = useRights();
  const { masks, ready, query, isEmptied } = useMasks(viewer);
  const selection = useSelection(scene, masks);
  const { mask, track } = selection;
  const edits = useMaskEdits(viewer, (key) => selection.setKeys({ ...selection.keys, mask: key }));
  const tracks = useTrackMasks(stepping, selection, edits);
  const [tool, setTool] = useState<Tool>("region");
  const [corners, setCorners] = useState<Point[]>([]);
  const [brushPx, setBrushPx] = useState(12);
  // The mask that the person goes on with although it no longer pays.
  const [insisted, setInsisted] = useState("");
  const [classId, setClassId] = useLocalStorage({ key: `va:drawn-class:${video.project}`, defaultValue: 0 });
  const drawnClass = classes.find(({ id }) => id === classId) ?? classes[0];

  const step = mask?.work?.step;
  const extent = (step?.box ?? mask?.saved?.box ?? track?.placed!.box) as Box | undefined;
  const wanted = step?.pays || insisted === mask?.key || mask?.work?.recipe.window;
  const offered = step && wanted ? step.region : null;
  const shown = write && tool === "region" && !mask?.waiting ? offered : null;
  const zoom = useZoom(video.width!, video.height!, (shown?.window as Box | undefined) ?? extent);
  const [, view] = zoom;
  const region = useRegion(shown, view.scale);
  const radius = Number(Math.min(Math.max(brushPx / view.scale, 0.5), MOST_RADIUS, video.width!).toFixed(2));

  // Only the regions lead the view. Under the other tools the person does.
  const led = tool === "region" && step?.area && !mask?.waiting ? (shown ?? step) : undefined;
  const follow = useEffectEvent(() => led && view.show(region?.window ?? extent!));
  useLayoutEffect(() => void follow(), [led]);

  function take(to: Tool) {
    const starts = to === "box" || to === "polygon";
    if (starts && !drawnClass) return onNoClass();
    if (!starts && to !== "region" && !mask) return tell("Select a mask first, or press N to make one.");
    setCorners([]);
    setTool(starts && to === tool ? "region" : to);
  }
  function create(start: MaskStart, then: Tool) {
    const key = newKey();
    const facts = { frame: scene.frame, object_class: drawnClass!.id, track: null, attributes: {} };
    edits.create(key, { ...facts, shape: { start, inputs: [] } });
    selection.setKeys({ mask: key, track: "" });
    setCorners([]);
    setTool(then);
  }
  const give = (input: MaskInput) => mask && edits.give(mask, input);
  const onPicture = (point: Point) => distance(point, clamped(point, picture)) === 0;

  function lookAt(point: Point) {
    const share = Math.round(Math.min(view.seen[2], view.seen[3]) * WINDOW_SHARE);
    const side = Math.max(share, SMALLEST_WINDOW);
    const [x, y] = point.map((value) => Math.round(value - side / 2)) as Point;
    edits.look(mask!, clipped([x, y, side, side], video.width!, video.height!)!);
  }
  function confirm() {
    if (!ready || mask?.waiting) return;
    if (tool === "polygon") return corners.length >= 3 && create({ polygon: corners }, "region");
    if (region) return give(region.input);
    setTool("region");
    if (!mask) return track && tracks.start();
    if (!step) edits.look(mask);
    else if (tool === "region") setInsisted(mask.key);
  }
  function cancel() {
    if (tool !== "region") return take("region");
    selection.select(undefined);
    view.show(picture);
  }
  function undo() {
    if (corners.length) setCorners(corners.slice(0, -1));
    else if (region?.changed) region.undo();
    else edits.undo();
  }

  const painting = mask && (tool === "brush" || tool === "eraser");
  const pen: Pen = {
    takes: (point) => write && ready && Boolean(painting || tool === "box" || region?.takes(point)),
    draw(trail) {
      if (region) return region.drag(trail);
      const points = thinned(trail, radius / 4);
      const box = clipped(boxOf(trail), video.width!, video.height!);
      if (painting) {
        const touches = points.some((point) => distance(point, clamped(point, picture)) < radius);
        if (touches) give({ kind: "stroke", points, radius, inside: tool === "brush" });
      } else if (box) create({ box }, "region");
      else if (onPicture(points[0]!)) create({ clicks: [{ point: points[0]!, inside: true }] }, "click");
    },
    click(at, { other, shift, on }) {
      const [point, hit] = [rounded(at), selection.all.find(({ key }) => key === on)];
      if (tool === "polygon") return setCorners([...corners, clamped(point, picture)].slice(0, MOST_POINTS));
      if (region && other) return region.remove(point);
      if (!onPicture(point)) return;
      if (region?.changed)
        return tell("Press Enter to apply your points first, or Ctrl+Z to take them back.");
      if (region?.takes(point) && shift) give({ kind: "pins", window: region.window, points: [point] });
      else if (mask && tool === "click") give({ kind: "click", point, inside: !other && !shift });
      else if (write && mask && tool === "region" && (!hit || hit === mask)) lookAt(point);
      else if (tool !== "box") selection.select(hit);
    },
  };

  return {
    ...{ masks, ready, query, selection, edits, tracks, zoom, region, step, extent, pen },
    ...{ tool, take, corners, radius, drawnClass, setClassId, confirm, cancel, undo },
    painting: Boolean(painting),
    emptied: !mask && isEmptied(selection.keys.mask),
    mayUndo: corners.length > 0 || Boolean(region?.changed) || edits.mayUndo,
    resize: (by: number) => setBrushPx(Math.min(Math.max(brushPx * by, 1), 200)),
  };
}
