import type { MaskInput } from "../api/types";
import type { Point } from "../editor/useZoom";
import type { Box } from "../tracks/keyframes";
import classes from "./masks.module.css";
import { isRecipe } from "./masks";
import { closes, type Traced } from "./rings";
import type { ShownMask } from "./useMasks";
import { boxOf, type MaskTools } from "./useMaskTools";

const POINT_PX = 4;

export const rect = ([x, y, width, height]: number[]) => ({ x, y, width, height });

function Points({ rings, at, window, scale }: Traced & { window?: Box; scale: number }) {
  const sides = rings.flatMap((ring) => ring.map((a, p) => [a, ring[p + 1] ?? ring[0]!] as const));
  const boundary = sides.filter(([a, b]) => !window || !closes(a, b, window));
  const d = boundary.map(([a, b]) => `M${a.join(" ")}L${b.join(" ")}`).join("");
  return (
    <>
      <path className={classes.halo} d={d} />
      <path className={classes.line} d={d} />
      {rings.flatMap((ring, r) =>
        ring.map(([cx, cy], p) => {
          const chosen = at?.[0] === r && at[1] === p;
          const size = ((chosen ? 1.6 : 1) * POINT_PX) / scale;
          return <circle key={`${r} ${p}`} className={classes.point} {...{ cx, cy }} r={size} />;
        }),
      )}
    </>
  );
}

function Stroke({ points, radius, inside }: Pick<MaskInput, "points" | "radius" | "inside">) {
  const d = `M${[points![0]!, ...points!].map((point) => point.join(" ")).join("L")}`;
  return (
    <path className={classes.stroke} data-erases={!inside || undefined} d={d} strokeWidth={2 * radius!} />
  );
}

/** Strokes that the worker has yet to answer and, with `clicks`, all of those. */
function Given({
  mask: { draft, work },
  clicks,
  scale,
}: {
  mask: ShownMask;
  clicks: boolean;
  scale: number;
}) {
  if (!isRecipe(draft.shape)) return null;
  const { start, inputs } = draft.shape;
  const strokes = inputs.slice(work?.recipe.inputs.length ?? 0).filter(({ kind }) => kind === "stroke");
  const clicked = clicks ? [...(start.clicks ?? []), ...inputs.filter(({ kind }) => kind === "click")] : [];
  return (
    <>
      {!work && start.box && <rect className={classes.dashed} {...rect(start.box)} />}
      {strokes.map(({ points, radius, inside }, index) => (
        <Stroke key={index} {...{ points, radius, inside }} />
      ))}
      {clicked.map(({ point, inside }, index) => (
        <g key={index} transform={`translate(${point!.join(" ")}) scale(${1 / scale})`}>
          <circle className={classes.point} r={8} />
          <path d={inside ? "M-5 0H5M0-5V5" : "M-5 0H5"} stroke="#000" strokeWidth={2} />
        </g>
      ))}
    </>
  );
}

interface Props {
  tools: MaskTools;
  heat: boolean;
  trail: Point[] | undefined;
  hover: Point | undefined;
}

/** What the editor draws over the masks, in the picture's coordinates. */
export function Overlays({ tools, heat, trail, hover }: Props) {
  const { selection, region, step, tool, radius, corners } = tools;
  const { scale, seen } = tools.zoom[1];
  const around = (box: Box) => `M${box[0]} ${box[1]}h${box[2]}v${box[3]}h${-box[2]}Z`;
  const dragging = region && trail && region.after(trail);
  return (
    <>
      {!selection.mask &&
        selection.bare.map((track) => (
          <rect
            key={track.key}
            role="img"
            aria-label={`${track.name}, no mask`}
            className={classes.track}
            color={track.color}
            data-key={track.key}
            data-selected={track === selection.track || undefined}
            {...rect(track.placed!.box)}
          />
        ))}
      <g pointerEvents="none" color={selection.mask?.color}>
        {heat && step && (
          <image
            role="img"
            aria-label="Uncertainty"
            href={step.heat.url}
            opacity={region ? 0.3 : 0.8}
            preserveAspectRatio="none"
            {...rect(step.heat.window)}
          />
        )}
        {selection.mask && <Given mask={selection.mask} clicks={tool === "click"} scale={scale} />}
        {region && (
          <g role="img" aria-label={`Region ${region.window.join(" ")}`}>
            <path d={around(seen) + around(region.window)} fill="#0007" fillRule="evenodd" />
            <rect className={classes.dashed} {...rect(region.window)} />
            <Points
              rings={(dragging ?? region).rings}
              at={(dragging ?? region).at}
              window={region.window}
              scale={scale}
            />
          </g>
        )}
        {tool === "box" && trail && <rect className={classes.dashed} {...rect(boxOf(trail))} />}
        {tool === "polygon" && <Points rings={[hover ? [...corners, hover] : corners]} scale={scale} />}
        {tools.painting && trail && <Stroke points={trail} radius={radius} inside={tool === "brush"} />}
        {tools.painting && hover && (
          <circle className={classes.line} cx={hover[0]} cy={hover[1]} r={radius} />
        )}
      </g>
    </>
  );
}
