import { Text, UnstyledButton } from "@mantine/core";
import type { PointerEvent, ReactNode } from "react";

import type { ShownTrack } from "../tracks/useScene";
import { startOf, WINDOW } from "../tracks/window";
import { flagName, STATEMENTS } from "../tracks/words";
import { reveal } from "../ui/reveal";
import classes from "./editor.module.css";
import type { Viewer } from "./useViewer";

interface Props {
  viewer: Viewer;
  sampled: number[];
  selected: string | undefined;
  onSelect: (track: ShownTrack) => void;
}

const DIAMOND = "M0 5l5 5-5 5-5-5z";
const END = "M-1 3h2v14h-2z";

/** The tracks of one window of frames, under a ruler of the frames that are sampled and marked. */
export function Lanes({ viewer, sampled, selected, onSelect }: Props) {
  const { scene } = viewer;
  const start = startOf(scene.frame, WINDOW);
  const stop = Math.min(start + WINDOW, viewer.last + 1);
  const inside = ({ frame }: { frame: number }) => start <= frame && frame < stop;
  const share = (frames: number) => `${(100 * frames) / (stop - start)}%`;
  const at = (frame: number) => share(frame + 0.5 - start);

  function scrub(event: PointerEvent) {
    if (event.buttons !== 1) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const frame = start + Math.floor(((event.clientX - left) / width) * (stop - start));
    viewer.seek(Math.min(Math.max(frame, start), stop - 1));
  }
  const sign = (frame: number, title: string, shape: ReactNode) =>
    inside({ frame }) && (
      <svg key={`${title} ${frame}`} x={at(frame)} overflow="visible">
        <title>{`${title}, frame ${frame}`}</title>
        {shape}
      </svg>
    );
  const glyph = (text: string) => (
    <text y={15} textAnchor="middle" fontSize={13} fontWeight={700}>
      {text}
    </text>
  );
  const lane = (children: ReactNode, onDown?: () => void) => (
    <svg
      aria-hidden
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        onDown?.();
        scrub(event);
      }}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && scrub(event)}
    >
      {children}
      <line className={classes.playhead} x1={at(scene.frame)} x2={at(scene.frame)} y2={20} />
    </svg>
  );

  function marksOf({ saved, state, color }: ShownTrack) {
    const spans = saved?.spans.map(([from, to]) => [Math.max(from!, start), Math.min(to!, stop)] as const);
    return (
      <>
        {spans?.map(
          ([from, to]) =>
            from < to && (
              <rect
                key={from}
                x={share(from - start)}
                width={share(to - from)}
                y={6}
                height={8}
                fill={color}
              />
            ),
        )}
        {state.keyframes
          .filter(inside)
          .map(({ frame, outside, drawn }) =>
            sign(
              frame,
              outside ? "Outside" : "Keyframe",
              <path
                className={classes.keyframe}
                d={outside ? END : DIAMOND}
                data-hollow={!drawn || undefined}
              />,
            ),
          )}
        {saved?.flags?.map((flag) => sign(flag.frame, `${flagName(flag)} ${flag.other ?? ""}`, glyph("!")))}
        {sign(saved?.least_trusted_frame ?? -1, "Least trusted", glyph("?"))}
      </>
    );
  }

  return (
    <div className={classes.lanes} role="group" aria-label="Tracks">
      <div className={classes.row}>
        <Text size="xs" c="dimmed" truncate>
          {start.toLocaleString()}–{(stop - 1).toLocaleString()}
        </Text>
        {lane(
          <>
            {sampled.map((frame) => sign(frame, "Sampled", <path d="M0 14l4 6h-8z" opacity={0.6} />))}
            {scene.statements.map(({ frame, statement }) =>
              sign(frame, STATEMENTS[statement!], glyph(statement === "empty" ? "∅" : "✓")),
            )}
          </>,
        )}
      </div>
      {scene.tracks
        .filter((track) => track.saved ?? track.state.keyframes.some(inside))
        .map((track) => (
          <div
            key={track.key}
            ref={track.key === selected ? reveal : undefined}
            className={classes.row}
            aria-current={track.key === selected}
          >
            <UnstyledButton onMouseDown={(event) => event.preventDefault()} onClick={() => onSelect(track)}>
              <Text size="xs" fw="inherit" c={track.placed ? undefined : "dimmed"} truncate>
                {track.name}
                {track.saved?.sign_off && ` · ${track.saved.sign_off.verdict}`}
              </Text>
            </UnstyledButton>
            {lane(marksOf(track), () => onSelect(track))}
          </div>
        ))}
    </div>
  );
}
