import { useElementSize } from "@mantine/hooks";
import type { PointerEvent, ReactNode } from "react";

import type { Interval } from "../api/types";
import { percent } from "../ui/format";
import classes from "./chart.module.css";

// Pixels.
const [LEFT, RIGHT_MARGIN, TOP, BOTTOM, HEIGHT] = [40, 18, 8, 118, 138];
const MOST_LABELS = 3;

type Scale = (fraction: number) => number;

const up: Scale = (fraction) => BOTTOM - fraction * (BOTTOM - TOP);

interface FrameProps {
  caption: string;
  /** Labels along the foot, each at a fraction of the width. */
  ticks: [number, string][];
  /** The value at the top, which is a share unless `written` is given. */
  most?: number;
  written?: (value: number) => string;
  children: (across: Scale) => ReactNode;
}

function Frame({ caption, ticks, most = 1, written = percent, children }: FrameProps) {
  const { ref, width } = useElementSize();
  const across: Scale = (fraction) => LEFT + fraction * Math.max(0, width - LEFT - RIGHT_MARGIN);
  return (
    <figure ref={ref} className={classes.chart}>
      <figcaption>{caption}</figcaption>
      <svg height={HEIGHT} role="img" aria-label={caption}>
        {[0, 0.5, 1].map((level) => (
          <g key={level}>
            <line className={classes.rule} x1={LEFT} x2={across(1)} y1={up(level)} y2={up(level)} />
            <text x={LEFT - 6} y={up(level) + 4} textAnchor="end">
              {written(level * most)}
            </text>
          </g>
        ))}
        {ticks.map(([at, label]) => (
          <text key={at} x={across(at)} y={BOTTOM + 17} textAnchor="middle">
            {label}
          </text>
        ))}
        {children(across)}
      </svg>
    </figure>
  );
}

const quarters = (label: (at: number) => string) =>
  [0, 0.25, 0.5, 0.75, 1].map((at): [number, string] => [at, label(at)]);

/** A path through pairs of fractions, in which each height holds back to the pair before it. */
function steps(points: number[][], across: Scale): string {
  return points.map(([x, y], index) => `${index ? "V" : `M${LEFT} `}${up(y!)}H${across(x!)}`).join("");
}

/** `points` are pairs of shares, by rising first share. */
export function Curve({ caption, points }: { caption: string; points: number[][] }) {
  return (
    <Frame caption={caption} ticks={quarters(percent)}>
      {(across) => <path className={classes.line} d={steps(points, across)} />}
    </Frame>
  );
}

/** Two sets of shares, in equal bins from 0 to 1. */
export function Histograms(props: { caption: string; filled: number[]; outlined: number[] }) {
  const most = Math.max(1, Math.ceil(10 * Math.max(...props.filled, ...props.outlined))) / 10;
  const outline = (shares: number[]) => [
    [0, 0],
    ...shares.map((share, bin) => [(bin + 1) / shares.length, share / most]),
    [1, 0],
  ];
  return (
    <Frame caption={props.caption} ticks={quarters(String)} most={most}>
      {(across) => (
        <>
          <path className={classes.filled} opacity={0.55} d={steps(outline(props.filled), across)} />
          <path className={classes.outlined} d={steps(outline(props.outlined), across)} />
        </>
      )}
    </Frame>
  );
}

type Point = { label: string; value: number } & Partial<Interval>;

/** Shares in order of time, evenly spaced, each with its interval if it has one. */
export function Series({ caption, points }: { caption: string; points: Point[] }) {
  const placed = points.map((point, index) => ({ ...point, at: (index + 0.5) / points.length }));
  const labelled = placed.filter((_, index) => index % Math.ceil(points.length / MOST_LABELS) === 0);
  return (
    <Frame caption={caption} ticks={labelled.map(({ at, label }) => [at, label])}>
      {(across) =>
        placed.map(({ at, label, value, low = value, high = value }) => (
          <g key={at}>
            <title>{`${label}: ${percent(value)}`}</title>
            <line className={classes.line} x1={across(at)} x2={across(at)} y1={up(low)} y2={up(high)} />
            <circle className={classes.filled} cx={across(at)} cy={up(value)} r={4} />
          </g>
        ))
      }
    </Frame>
  );
}

/** Whole numbers in order of time. */
export function Bars({ caption, points }: { caption: string; points: Point[] }) {
  const most = 2 * Math.ceil(Math.max(1, ...points.map(({ value }) => value)) / 2);
  const ticks = [0.1, 0.5, 0.9].map((at): [number, string] => {
    const index = Math.floor(at * points.length);
    return [(index + 0.5) / points.length, points[index]!.label];
  });
  const short = (value: number) => value.toLocaleString(undefined, { notation: "compact" });
  return (
    <Frame caption={caption} ticks={ticks} most={most} written={short}>
      {(across) =>
        points.map(({ label, value }, index) => (
          <rect
            key={index}
            className={classes.filled}
            x={across(index / points.length)}
            y={up(value / most)}
            width={across(0.8 / points.length) - LEFT}
            height={BOTTOM - up(value / most)}
          >
            <title>{`${label}: ${value.toLocaleString()}`}</title>
          </rect>
        ))
      }
    </Frame>
  );
}

interface PlotProps {
  caption: string;
  /** Whole numbers, ascending; at least two. */
  xs: number[];
  ys: number[];
  limit: number | null;
  marks: number[];
  now: number;
  onPick: (x: number) => void;
}

/** A line that can be scrubbed, with a dashed limit and marked places. */
export function Plot({ caption, xs, ys, limit, marks, now, onPick }: PlotProps) {
  const [first, length] = [xs[0]!, xs.at(-1)! - xs[0]!];
  const most = 1.1 * Math.max(1, limit ?? 0, ...ys);
  const whole = (value: number) => String(Math.round(value));
  function pick({ buttons, clientX, currentTarget }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    if (buttons === 1) onPick(first + (length * (clientX - left)) / width);
  }
  return (
    <Frame
      caption={caption}
      ticks={[0, 0.5, 1].map((at) => [at, whole(first + at * length)])}
      most={most}
      written={whole}
    >
      {(across) => {
        const at = (x: number) => across((x - first) / length);
        return (
          <>
            <polyline
              className={classes.line}
              points={xs.map((x, n) => `${at(x)},${up(ys[n]! / most)}`).join(" ")}
            />
            {limit && (
              <path
                className={classes.outlined}
                strokeDasharray="5 4"
                d={`M${LEFT} ${up(limit / most)}H${across(1)}`}
              />
            )}
            <path d={marks.map((x) => `M${at(x)} ${TOP}l4-7h-8z`).join("")} />
            <path className={classes.outlined} d={`M${at(now)} ${TOP}V${BOTTOM}`} />
            <rect
              x={LEFT}
              width={across(1) - LEFT}
              height={BOTTOM}
              fill="transparent"
              cursor="pointer"
              onPointerDown={pick}
              onPointerMove={pick}
            />
          </>
        );
      }}
    </Frame>
  );
}
