import type { ComponentProps } from "react";

import type { CameraFrame } from "../api/types";
import clips from "../clips/clips.module.css";
import { useClasses } from "../tracks/classes";
import classes from "./cameras.module.css";

const LINES_ACROSS = 64;

const rectangle = ([x, y, width, height]: number[]) => ({ x, y, width, height });

interface Props extends ComponentProps<"svg"> {
  frame: Pick<CameraFrame, "url" | "width" | "height" | "boxes"> | null;
  /** Writes each box's class and values beside it. */
  labelled?: boolean;
  /** In shares of the picture. */
  zones?: number[][];
  /** In pixels. */
  marked?: number[] | null;
}

/** A camera's frame, with what the detector found on it. */
export function Shot({ frame, labelled, zones = [], marked, ...overlay }: Props) {
  const known = useClasses().data;
  if (!frame) {
    return (
      <div className={clips.picture}>
        <span className={clips.notice}>No picture</span>
      </div>
    );
  }
  const { url, width, height, boxes } = frame;
  const size = Math.max(width, height) / LINES_ACROSS;
  return (
    <div className={clips.picture}>
      <img className={clips.layer} src={url} alt="" loading="lazy" />
      <svg
        className={clips.layer}
        viewBox={`0 0 ${width} ${height}`}
        role="img"
        aria-label="Frame"
        {...overlay}
      >
        {zones.map((zone, index) => (
          <rect
            key={index}
            className={classes.zone}
            {...rectangle(zone.map((share, side) => share * (side % 2 ? height : width)))}
          />
        ))}
        {boxes.map(({ object_class, box, attributes }, index) => {
          const found = known?.find((each) => each.id === object_class);
          const lines = [found?.name, ...Object.entries(attributes).map((pair) => pair.join(": "))];
          const top = Math.max(size, box[1]! - size * (lines.length - 0.6));
          return (
            found && (
              <g key={index} data-box>
                <rect className={classes.box} stroke={found.color} {...rectangle(box)} />
                {labelled &&
                  lines.map((line, row) => (
                    <text
                      key={row}
                      className={classes.label}
                      fontSize={0.85 * size}
                      x={box[0]}
                      y={top + row * size}
                    >
                      {line}
                    </text>
                  ))}
              </g>
            )
          );
        })}
        {marked && <rect className={classes.marked} {...rectangle(marked)} />}
      </svg>
    </div>
  );
}
