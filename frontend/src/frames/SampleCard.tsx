import { Badge, Button, Group, Text, VisuallyHidden } from "@mantine/core";
import { useIntersection } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import type { Sample } from "../api/types";
import classes from "../clips/clips.module.css";
import { useEditOutbox } from "../labels/OutboxProvider";
import { pictureQuery } from "../tracks/pictures";
import { STATEMENTS, wallClock } from "../tracks/words";
import { clock } from "../ui/format";
import own from "./frames.module.css";

export const REASONS: Record<string, string> = {
  interval: "Ordinary",
  event: "Event",
  rare: "Rare",
  new_condition: "New condition",
  empty: "Seems empty",
  still: "Still",
  by_hand: "Added by hand",
  repeat: "Repeat",
  over_budget: "Over budget",
};

export function Thumbnail({
  sample: { video_id, frame, spot },
}: {
  sample: Pick<Sample, "video_id" | "frame" | "spot">;
}) {
  const { ref, entry } = useIntersection({ rootMargin: "400px" });
  const near = entry?.isIntersecting ?? false;
  const { data, error } = useQuery({ ...pictureQuery(video_id, frame, "small"), enabled: near });
  const { naturalWidth: width = 0, naturalHeight: height = 0 } = data?.image ?? {};
  return (
    <div ref={ref} className={classes.layer}>
      {data && <img className={classes.layer} src={data.url} alt="" />}
      {data && spot && (
        <svg className={classes.layer} viewBox={`0 0 ${width} ${height}`} aria-hidden>
          <circle className={own.spot} cx={spot[0]! * width} cy={spot[1]! * height} r={height / 10} />
        </svg>
      )}
      {error && (
        <span className={classes.notice} title={error.message}>
          No picture
        </span>
      )}
    </div>
  );
}

interface Props {
  sample: Sample;
  to: string;
  toMasks: string;
  onToggle: (() => void) | undefined;
}

export function SampleCard({ sample, to, toMasks, onToggle }: Props) {
  const { video, video_id, frame, time_s, clock_time, kept, reason, detail, decided } = sample;
  const { statement } = useEditOutbox().markOn(video_id, frame)?.wanted ?? sample;
  const decision = decided && reason !== "by_hand" && (kept ? "Restored" : "Dropped by hand");
  return (
    <>
      <Link to={to}>
        <VisuallyHidden>{`Open frame ${frame} of ${video}`}</VisuallyHidden>
        <div className={classes.picture}>
          <Thumbnail sample={sample} />
          <div className={classes.marks}>
            {statement && (
              <Badge variant="filled" color="teal.9">
                {STATEMENTS[statement]}
              </Badge>
            )}
            <Badge variant="filled" color={reason === "interval" || !kept ? "gray.7" : "indigo.8"}>
              {decision || REASONS[reason]}
            </Badge>
          </div>
        </div>
      </Link>
      <div className={classes.caption}>
        <b>{clock(time_s, 2)}</b>
        <span className={classes.name} title={`${video}, frame ${frame}`}>
          {video}
        </span>
        {clock_time && <span>{wallClock(clock_time)}</span>}
      </div>
      <Group gap={4} pl={8} pr={4} pb={4} wrap="nowrap" justify="space-between">
        <Text size="xs" c="dimmed" title={detail} flex={1} truncate>
          {detail}
        </Text>
        <Button component={Link} to={toMasks} size="compact-xs" variant="subtle" flex="none" tabIndex={-1}>
          Masks
        </Button>
        {onToggle && (
          <Button size="compact-xs" variant="subtle" flex="none" tabIndex={-1} onClick={onToggle}>
            {kept ? "Drop" : "Restore"}
          </Button>
        )}
      </Group>
    </>
  );
}
