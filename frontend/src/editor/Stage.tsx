import { Loader } from "@mantine/core";
import { useLayoutEffect, useRef, useState, type PointerEvent, type ReactNode } from "react";

import type { Box } from "../tracks/keyframes";
import type { ShownTrack } from "../tracks/useScene";
import { Failure } from "../ui/states";
import { BoxShape, dragged, Outline, type Edges } from "./BoxShape";
import classes from "./stage.module.css";
import { Prefetch, type Viewer } from "./useViewer";
import { useZoom, type Point } from "./useZoom";

/** Less than this on the screen is a click, not a drag. */
export const DRAG_PX = 3;
export const BLOCKY_FROM_SCALE = 4;

interface Props {
  viewer: Viewer;
  selected: string | undefined;
  onSelect?: (track: ShownTrack | undefined) => void;
  /** Given while a new box is awaited. */
  onDraw?: (box: Box) => void;
  onMove?: (track: ShownTrack, box: Box) => void;
  notice?: ReactNode;
  /** Shapes to show beneath the tracks. */
  beneath?: (onStage: (box: Box) => Box) => ReactNode;
}

interface Gesture {
  kind: "pan" | "draw" | "move";
  frame: number;
  from: Point;
  /** Null until the pointer has really moved. */
  box: Box | null;
  held: Box;
  edges: Edges;
  key?: string;
}

export function PictureCanvas({
  image,
  box,
  blocky,
}: {
  image: HTMLImageElement;
  box: Box;
  blocky: boolean;
}) {
  const canvas = useRef<HTMLCanvasElement>(null);
  // An <img> would show its new source a moment after the boxes have moved.
  useLayoutEffect(() => canvas.current!.getContext("2d")!.drawImage(image, 0, 0), [image]);
  const [left, top, width, height] = box;
  return (
    <canvas
      ref={canvas}
      width={image.naturalWidth}
      height={image.naturalHeight}
      style={{ left, top, width, height, imageRendering: blocky ? "pixelated" : undefined }}
    />
  );
}

/** A frame with its boxes. A box is drawn by a drag or by two clicks; a drag elsewhere pans. */
export function Stage({ viewer, selected, onSelect, onDraw, onMove, notice, beneath }: Props) {
  const { video, scene, failed } = viewer;
  const area = ({ placed, key }: ShownTrack) => (key === selected ? 0 : placed!.box[2] * placed!.box[3]);
  // Small boxes lie on top, where they can be reached.
  const shown = scene.tracks.filter((track) => track.placed).toSorted((a, b) => area(b) - area(a));
  const focus = shown.find(({ key }) => key === selected)?.placed!.box;
  const [stage, view] = useZoom(video.width!, video.height!, focus);
  const [begun, setGesture] = useState<Gesture | null>(null);
  const gesture = begun?.frame === scene.frame && (begun.kind !== "draw" || onDraw) ? begun : null;
  if (begun && !gesture) setGesture(null);

  function begin(event: PointerEvent, kind: Gesture["kind"], more: Partial<Gesture> = {}) {
    const from = view.pointAt(event);
    event.currentTarget.closest("svg")!.setPointerCapture(event.pointerId);
    viewer.seek(scene.frame);
    setGesture({ kind, frame: scene.frame, from, box: null, held: [...from, 0, 0], edges: "se", ...more });
  }
  function onDown(event: PointerEvent) {
    if (event.button === 2 || !scene.ready || gesture?.kind === "draw") return;
    begin(event, onDraw && event.button === 0 ? "draw" : "pan");
  }
  function grab(event: PointerEvent, track: ShownTrack, edges: Edges) {
    if (event.button !== 0 || !onSelect) return;
    event.stopPropagation();
    onSelect(track);
    if (onMove) begin(event, "move", { key: track.key, held: track.placed!.box, edges });
  }
  function onDrag(event: PointerEvent) {
    if (!gesture) return;
    const now = view.pointAt(event);
    const [dx, dy] = [now[0] - gesture.from[0], now[1] - gesture.from[1]];
    if (!gesture.box && Math.hypot(dx, dy) * view.scale < DRAG_PX) return;
    if (gesture.kind === "pan") view.pan(gesture.from, now);
    setGesture({ ...gesture, box: dragged(gesture.held, gesture.edges, dx, dy) });
  }
  function onUp() {
    if (!gesture || (gesture.kind === "draw" && !gesture.box)) return;
    const track = shown.find(({ key }) => key === gesture.key);
    if (gesture.kind === "pan" && !gesture.box) onSelect?.(undefined);
    if (gesture.kind === "draw") onDraw!(gesture.box!);
    if (track && gesture.box) onMove?.(track, gesture.box);
    setGesture(null);
  }

  return (
    <div ref={stage} className={classes.stage} data-drawing={onDraw && true}>
      {scene.picture && (
        <PictureCanvas
          image={scene.picture.image}
          box={view.onStage([0, 0, video.width!, video.height!])}
          blocky={view.scale >= BLOCKY_FROM_SCALE}
        />
      )}
      <svg
        role="group"
        aria-label={`Frame ${scene.frame}`}
        aria-busy={!scene.ready}
        onPointerDown={onDown}
        onPointerMove={onDrag}
        onPointerUp={onUp}
        onPointerCancel={() => setGesture(null)}
      >
        <pattern
          id="hatching"
          width={8}
          height={8}
          patternUnits="userSpaceOnUse"
          patternTransform="rotate(45)"
        >
          <path d="M1 0V8" stroke="#fff8" />
          <path d="M2 0V8" stroke="#0008" />
        </pattern>
        {scene.picture && beneath?.(view.onStage)}
        {scene.picture &&
          shown.map((track) => (
            <BoxShape
              key={track.key}
              track={track}
              box={view.onStage((gesture?.key === track.key && gesture.box) || track.placed!.box)}
              selected={track.key === selected}
              editable={Boolean(onMove)}
              onGrab={(event, edges) => grab(event, track, edges)}
            />
          ))}
        {gesture?.kind === "draw" && (
          <g color="#fff">
            <Outline box={view.onStage(gesture.box ?? gesture.held)} origin="drawn" />
          </g>
        )}
      </svg>
      <div className={classes.notices}>
        {notice && <p role="status">{notice}</p>}
        {failed && <Failure error={failed.error} retry={failed.refetch} />}
      </div>
      {!failed && (!scene.ready || viewer.frame !== scene.frame) && (
        <Loader className={classes.waiting} size="sm" color="gray.3" aria-label="Loading" />
      )}
      <Prefetch viewer={viewer} />
    </div>
  );
}
