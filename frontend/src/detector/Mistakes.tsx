import { Badge, Text, Title } from "@mantine/core";
import { useIntersection } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { DetectorVersion, Mistake } from "../api/types";
import clips from "../clips/clips.module.css";
import { Outline } from "../editor/BoxShape";
import frames from "../frames/frames.module.css";
import { editorLink } from "../frames/samples";
import { useProject } from "../projects/project";
import type { Box } from "../tracks/keyframes";
import { pictureQuery } from "../tracks/pictures";
import { count, percent } from "../ui/format";
import { Hint, Loaded } from "../ui/states";
import { described, nameIn } from "./detector";

const KINDS: Record<string, string> = {
  missed: "Missed",
  false: "Not labelled",
  wrong_class: "Other class",
  wrong_attribute: "Other value",
};
/** The card's picture, in its own units. */
const [WIDTH, HEIGHT] = [320, 180];
/** The most of the card's width or height that the object takes, and the most that the frame is enlarged. */
const [FILL, MOST_ZOOM] = [0.7, 8];

function Crop({ mistake: { video_id, frame, width, height, labelled, found } }: { mistake: Mistake }) {
  const { ref, entry } = useIntersection({ rootMargin: "200px" });
  const { data, error } = useQuery({
    ...pictureQuery(video_id, frame),
    enabled: entry?.isIntersecting ?? false,
  });
  const [x, y, w, h] = (labelled ?? found)!.box as Box;
  const fit = Math.min(WIDTH / width, HEIGHT / height);
  const scale = Math.max(fit, Math.min((FILL * WIDTH) / w, (FILL * HEIGHT) / h, MOST_ZOOM * fit));
  const [left, top] = [WIDTH / 2 - (x + w / 2) * scale, HEIGHT / 2 - (y + h / 2) * scale];
  const placed = (box: number[]) => box.map((value, n) => value * scale + ([left, top][n] ?? 0)) as Box;
  return (
    <div ref={ref} className={clips.layer}>
      <svg className={clips.layer} viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden>
        {data && <image href={data.url} x={left} y={top} width={width * scale} height={height * scale} />}
        {labelled && (
          <g color="#fff">
            <Outline box={placed(labelled.box)} origin="drawn" />
          </g>
        )}
        {found && (
          <g color="#ffd43b">
            <Outline box={placed(found.box)} origin="suggested" />
          </g>
        )}
      </svg>
      {error && (
        <span className={clips.notice} title={error.message}>
          No picture
        </span>
      )}
    </div>
  );
}

function MistakeCard({ mistake, version }: { mistake: Mistake; version: DetectorVersion }) {
  const project = useProject();
  const { kind, video, video_id, frame, labelled, found } = mistake;
  const told = (each: Mistake["labelled"]) =>
    each ? described(nameIn(version, each.object_class), each.attributes) : "nothing";
  return (
    <div role="listitem" className={clips.card}>
      <Link
        to={editorLink(project.id, { video: video_id, frame })}
        aria-label={`${KINDS[kind]}: open frame ${frame} of ${video}`}
      >
        <div className={clips.picture}>
          <Crop mistake={mistake} />
          <div className={clips.marks}>
            <Badge variant="filled" color="gray.7">
              {KINDS[kind]}
            </Badge>
          </div>
        </div>
      </Link>
      <div className={clips.caption}>
        <b>Frame {frame}</b>
        <span className={clips.name}>{video}</span>
      </div>
      <Text size="xs" px={8} pb={6}>
        Labelled: {told(labelled)}
        <br />
        Found: {told(found)}
        {found && ` (${percent(found.score)})`}
      </Text>
    </div>
  );
}

export function Mistakes({ version }: { version: DetectorVersion }) {
  const query = useQuery({
    queryKey: ["mistakes", version.id],
    queryFn: () => body(api.GET("/api/v1/detector-versions/{id}/mistakes/", byId(version.id))),
  });
  return (
    <Loaded query={query}>
      {({ total, results }) => (
        <>
          <Title order={3}>{total ? count(total, "mistake") : "No mistakes"} on those frames</Title>
          {total > 0 && (
            <Hint>
              The label is solid, what it found is dashed. Either may be the wrong one: open a frame to
              correct it.
              {results.length < total && ` These are the ${results.length} surest.`}
            </Hint>
          )}
          <div className={frames.grid} role="list" aria-label="Mistakes">
            {results.map((mistake, index) => (
              <MistakeCard key={index} {...{ mistake, version }} />
            ))}
          </div>
        </>
      )}
    </Loaded>
  );
}
