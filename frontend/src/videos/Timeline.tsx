import { Anchor, Text } from "@mantine/core";
import { useMemo, type MouseEvent, type ReactNode } from "react";
import { Link } from "react-router";

import type { Clip, ConceptScore, VideoEvent } from "../api/types";
import classes from "./timeline.module.css";

interface Props {
  project: number;
  duration: number;
  time: number;
  clips: Clip[];
  scores: ConceptScore[];
  events: VideoEvent[];
  onSeek: (seconds: number) => void;
}

/** The share of the lane that shows an event of one moment. */
const NARROWEST = 0.003;

/** One SVG path for any number of spans, in seconds across and 0 to 1 up. */
function bars<T extends { start_s: number; end_s: number }>(spans: T[], height: (span: T) => number): string {
  return spans.map((span) => `M${span.start_s} 1V${1 - height(span)}H${span.end_s}V1Z`).join("");
}

/** A video's clips and events, and each deployed concept's scores beneath them. */
export function Timeline({ project, duration, time, clips, scores, events, onSeek }: Props) {
  const cuts = useMemo(
    () =>
      [0, 1].map((parity) =>
        bars(
          clips.filter((_, index) => index % 2 === parity),
          () => 1,
        ),
      ),
    [clips],
  );
  const marks = useMemo(() => {
    const widened = events.map(({ start_s, end_s = 0 }) => ({
      start_s,
      end_s: Math.max(end_s, start_s + NARROWEST * duration),
    }));
    return bars(widened, () => 1);
  }, [events, duration]);
  const concepts = useMemo(
    () =>
      [...Map.groupBy(scores, (row) => row.concept_id)].map(([id, rows]) => ({
        id,
        rows,
        paths: [false, true].map((decision) =>
          bars(
            rows.filter((row) => row.decision === decision),
            (row) => Math.max(0.04, row.score),
          ),
        ),
      })),
    [scores],
  );

  function seek(event: MouseEvent) {
    const box = event.currentTarget.getBoundingClientRect();
    if (event.buttons === 1) onSeek((duration * (event.clientX - box.left)) / box.width);
  }
  const lane = (paths: string[], styles: (string | undefined)[]): ReactNode => (
    <svg
      className={classes.lane}
      viewBox={`0 0 ${duration} 1`}
      preserveAspectRatio="none"
      aria-hidden
      onMouseDown={seek}
      onMouseMove={seek}
    >
      {paths.map((path, index) => (
        <path key={index} d={path} className={styles[index]} />
      ))}
      <line x1={time} x2={time} y2={1} className={classes.playhead} />
    </svg>
  );

  return (
    <div role="group" aria-label="Timeline">
      <div className={classes.row}>
        <Text size="sm">Clips</Text>
        {lane(cuts, [classes.plain, classes.alternate])}
      </div>
      {events.length > 0 && (
        <div className={classes.row}>
          <Text size="sm">Events</Text>
          {lane([marks], [classes.positive])}
        </div>
      )}
      {concepts.map(({ id, rows, paths }) => {
        const now = rows.findLast((row) => row.start_s <= time && time <= row.end_s);
        return (
          <div key={id} className={classes.row} role="group" aria-label={rows[0]!.concept}>
            <Anchor component={Link} to={`/projects/${project}/concepts/${id}/deploy`} size="sm" truncate>
              {rows[0]!.concept}
            </Anchor>
            {lane(paths, [classes.plain, classes.positive])}
            <Text size="sm">{now && `${now.score.toFixed(2)} ${now.decision ? "yes" : "no"}`}</Text>
          </div>
        );
      })}
    </div>
  );
}
