import type { PointerEvent } from "react";

import type { Viewer } from "../editor/useViewer";
import type { Zoom } from "../editor/useZoom";
import type { Box } from "../tracks/keyframes";
import classes from "./masks.module.css";
import { MaskShape } from "./MaskShape";
import { rect } from "./Overlays";
import type { ShownMask } from "./useMasks";

const MARGIN = 0.12;

interface Props {
  viewer: Viewer;
  view: Zoom[1];
  mask: ShownMask;
  extent: Box;
  window: Box | undefined;
}

/** The whole mask in small, with the region and what the stage shows. Pressing on it moves the stage. */
export function Overview({ viewer: { video, scene }, view, mask, extent, window }: Props) {
  if (!mask.rle) return null;
  const boxes = window ? [extent, window] : [extent];
  const [x, y] = [Math.min(...boxes.map((box) => box[0])), Math.min(...boxes.map((box) => box[1]))];
  const w = Math.max(...boxes.map((box) => box[0] + box[2])) - x;
  const h = Math.max(...boxes.map((box) => box[1] + box[3])) - y;
  const margin = MARGIN * Math.max(w, h);
  const size = { width: video.width!, height: video.height! };

  function goTo({ currentTarget, clientX, clientY, buttons }: PointerEvent<SVGSVGElement>) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()!.inverse());
    if (buttons) view.centreOn([point.x, point.y]);
  }
  return (
    <div className={classes.overview}>
      <svg
        role="img"
        aria-label="Overview"
        viewBox={`${x - margin} ${y - margin} ${w + 2 * margin} ${h + 2 * margin}`}
        onPointerDown={goTo}
        onPointerMove={goTo}
      >
        <image href={scene.picture?.url} preserveAspectRatio="none" {...size} />
        <MaskShape {...size} counts={mask.rle.counts} color={mask.color} />
        <rect className={classes.dashed} {...rect(view.seen)} />
        {window && <rect className={classes.line} {...rect(window)} />}
      </svg>
    </div>
  );
}
