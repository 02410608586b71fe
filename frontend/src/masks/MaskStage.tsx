import { Loader } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState, type PointerEvent, type ReactNode } from "react";

import { BLOCKY_FROM_SCALE, DRAG_PX, PictureCanvas } from "../editor/Stage";
import classes from "../editor/stage.module.css";
import { Prefetch, type Viewer } from "../editor/useViewer";
import type { Point, Zoom } from "../editor/useZoom";
import { useKeys } from "../keys/useKeys";
import { pictureQuery } from "../tracks/pictures";
import { Failure } from "../ui/states";
import { MaskShape } from "./MaskShape";
import { distance } from "./rings";
import type { ShownMask } from "./useMasks";

/** What the pointer does. A drag that the pen does not take pans, as does any with Shift or the middle button. */
export interface Pen {
  takes: (from: Point) => boolean;
  /** A click is a trail of one point. */
  draw: (trail: Point[]) => void;
  /** `other`: with the right button or Alt. `on`: the key of the mask or track under the pointer. */
  click: (at: Point, how: { other: boolean; shift: boolean; on: string | undefined }) => void;
}

interface Gesture {
  frame: number;
  trail: Point[];
  draws: boolean;
  moved: boolean;
  on: string | undefined;
}

interface Props {
  viewer: Viewer;
  zoom: Zoom;
  masks: ShownMask[];
  selected: ShownMask | undefined;
  pen?: Pen;
  crosshair?: boolean;
  notices: ReactNode;
  /** Drawn over the masks, in the picture's coordinates. */
  children?: (trail: Point[] | undefined, hover: Point | undefined) => ReactNode;
}

/** A frame with its masks, in all of its pixels once those have come. */
export function MaskStage({ viewer, zoom: [stage, view], masks, selected, pen, ...more }: Props) {
  const { video, scene, failed, playing } = viewer;
  const [width, height] = [video.width!, video.height!];
  const reduced = scene.picture !== undefined && scene.picture.image.naturalWidth < width;
  const full = useQuery({
    ...pictureQuery(video.id, scene.frame, "full"),
    enabled: reduced && !playing,
  }).data;
  const [begun, setGesture] = useState<Gesture>();
  const gesture = begun?.frame === scene.frame ? begun : undefined;
  const [hover, setHover] = useState<Point>();
  const [hidden, setHidden] = useState(false);
  useKeys("View", [{ keys: ["H"], does: "Hide or show the masks", run: () => setHidden(!hidden) }]);

  function onDown(event: PointerEvent) {
    if (!scene.ready) return;
    const from = view.pointAt(event);
    const plain = event.button === 0 && !event.shiftKey && !event.altKey;
    const on = (event.target as Element).closest<SVGElement>("[data-key]")?.dataset.key;
    event.currentTarget.setPointerCapture(event.pointerId);
    viewer.seek(scene.frame);
    setGesture({
      frame: scene.frame,
      trail: [from],
      draws: plain && Boolean(pen?.takes(from)),
      moved: false,
      on,
    });
  }
  function onMove(event: PointerEvent) {
    const now = view.pointAt(event);
    if (more.crosshair) setHover(now);
    if (!gesture || (!gesture.moved && distance(now, gesture.trail[0]!) * view.scale < DRAG_PX)) return;
    if (!gesture.draws) view.pan(gesture.trail[0]!, now);
    setGesture(
      (held) => held && { ...held, moved: true, trail: held.draws ? [...held.trail, now] : held.trail },
    );
  }
  function onUp(event: PointerEvent) {
    if (!gesture) return;
    const { trail, draws, moved, on } = gesture;
    const how = { other: event.button === 2 || event.altKey, shift: event.shiftKey, on };
    // The last move may not have been rendered yet.
    if (draws) pen?.draw(moved ? [...trail, view.pointAt(event)] : trail);
    else if (!moved && event.button !== 1) pen?.click(trail[0]!, how);
    setGesture(undefined);
  }

  const placed = view.onStage([0, 0, width, height]);
  const picture = full ?? scene.picture;
  return (
    <div ref={stage} className={classes.stage} data-drawing={more.crosshair || undefined}>
      {picture && (
        <PictureCanvas image={picture.image} box={placed} blocky={view.scale >= BLOCKY_FROM_SCALE} />
      )}
      <svg
        role="group"
        aria-label={`Frame ${scene.frame}`}
        aria-busy={!scene.ready || (selected?.waiting ?? false)}
        onPointerDown={onDown}
        onPointerMove={onMove}
        onPointerUp={onUp}
        onPointerCancel={() => setGesture(undefined)}
        onPointerLeave={() => setHover(undefined)}
        onContextMenu={(event) => event.preventDefault()}
      >
        {picture && view.scale > 0 && !hidden && (
          <g transform={`translate(${placed[0]} ${placed[1]}) scale(${view.scale})`}>
            {masks.map(({ key, name, rle, color }) => (
              <g
                key={key}
                role="img"
                aria-label={name}
                data-key={key}
                data-selected={key === selected?.key || undefined}
              >
                {rle && <MaskShape {...{ height, width, color }} counts={rle.counts} />}
              </g>
            ))}
            {more.children?.(gesture?.draws ? gesture.trail : undefined, hover)}
          </g>
        )}
      </svg>
      <div className={classes.notices}>
        {hidden ? <p role="status">The masks are hidden. H shows them.</p> : more.notices}
        {failed && <Failure error={failed.error} retry={failed.refetch} />}
      </div>
      {!failed &&
        (!scene.ready || viewer.frame !== scene.frame || (selected?.waiting && !selected.refusal)) && (
          <Loader className={classes.waiting} size="sm" color="gray.3" aria-label="Loading" />
        )}
      <Prefetch viewer={viewer} />
    </div>
  );
}
