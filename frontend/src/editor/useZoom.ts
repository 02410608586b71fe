import { useElementSize, useMergedRef } from "@mantine/hooks";
import { useEffect, useEffectEvent, useState } from "react";

import { useKeys } from "../keys/useKeys";
import type { Box } from "../tracks/keyframes";

export type Point = [number, number];
export type Zoom = ReturnType<typeof useZoom>;

const MOST_ZOOM = 40;
const KEY_ZOOM = 1.5;
/** Of the stage, what a box that is shown takes up. */
const FILL = 0.8;
const WHEEL_PIXELS_A_DOUBLING = 400;

/** Places a picture on the stage. The keys zoom towards `focus`, the wheel towards the pointer. */
export function useZoom(width: number, height: number, focus: Box | undefined) {
  const { ref, width: across, height: down } = useElementSize<HTMLDivElement>();
  const [stage, setStage] = useState<HTMLDivElement | null>(null);
  // `centre` is the point of the picture that is in the middle of the stage.
  const whole = { zoom: 1, centre: [width / 2, height / 2] as Point };
  const [{ zoom, centre }, setView] = useState(whole);
  const fit = Math.min(across / width, down / height);
  const scale = zoom * fit;
  const [left, top] = [across / 2 - centre[0] * scale, down / 2 - centre[1] * scale];

  function look(to: number, [x, y]: Point) {
    const inside: Point = [Math.min(Math.max(x, 0), width), Math.min(Math.max(y, 0), height)];
    setView(to > 1 ? { zoom: Math.min(to, MOST_ZOOM), centre: inside } : whole);
  }
  function pointAt({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const corner = stage!.getBoundingClientRect();
    return [(clientX - corner.left - left) / scale, (clientY - corner.top - top) / scale];
  }

  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    const to = Math.min(zoom * 2 ** (-event.deltaY / WHEEL_PIXELS_A_DOUBLING), MOST_ZOOM);
    const [x, y] = pointAt(event);
    look(to, [x + ((centre[0] - x) * zoom) / to, y + ((centre[1] - y) * zoom) / to]);
  });
  // React's own wheel listener is passive, and so cannot keep the page from scrolling.
  useEffect(() => {
    const listener = (event: WheelEvent) => onWheel(event);
    stage?.addEventListener("wheel", listener, { passive: false });
    return () => stage?.removeEventListener("wheel", listener);
  }, [stage]);

  const target: Point = focus ? [focus[0] + focus[2] / 2, focus[1] + focus[3] / 2] : centre;
  useKeys("Picture", [
    { keys: ["+", "="], does: "Zoom in on the box", run: () => look(zoom * KEY_ZOOM, target), repeats: true },
    { keys: ["-"], does: "Zoom out", run: () => look(zoom / KEY_ZOOM, centre), repeats: true },
    { keys: ["0"], does: "Fit the picture", run: () => setView(whole) },
  ]);

  const view = {
    scale,
    pointAt,
    onStage: ([x, y, w, h]: Box): Box => [left + x * scale, top + y * scale, w * scale, h * scale],
    /** The stage, in the picture's pixels. */
    seen: [-left / scale, -top / scale, across / scale, down / scale] as Box,
    show: ([x, y, w, h]: Box) => look((FILL * Math.min(across / w, down / h)) / fit, [x + w / 2, y + h / 2]),
    centreOn: (point: Point) => look(zoom, point),
    /** Moves the picture so that its point `held` comes to where `now` is. */
    pan: (held: Point, now: Point) =>
      look(zoom, [centre[0] + held[0] - now[0], centre[1] + held[1] - now[1]]),
  };
  return [useMergedRef(ref, setStage), view] as const;
}
