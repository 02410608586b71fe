import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { FoundTrack, ObjectClass, Video } from "../api/types";
import styles from "../editor/editor.module.css";
import { Stage } from "../editor/Stage";
import { Transport } from "../editor/Transport";
import { useViewer } from "../editor/useViewer";
import { editorLink } from "../frames/samples";
import type { Box } from "../tracks/keyframes";
import { described } from "./detector";
import { FoundBox } from "./Suggestions";

interface Props {
  video: Video;
  track: FoundTrack;
  objectClass: ObjectClass | undefined;
  children: ReactNode;
}

/** Between two sightings the box moves in a straight line, as it will once it is accepted. */
function boxOn(sightings: number[][], frame: number): Box {
  const before = sightings.findLast(([at]) => at! <= frame)!;
  const after = sightings.find(([at]) => at! >= frame)!;
  const share = (frame - before[0]!) / (after[0]! - before[0]! || 1);
  return before.map((value, n) => value + share * (after[n]! - value)).slice(1) as Box;
}

export function FoundTrackView({ video, track, objectClass, children }: Props) {
  const { sightings, best_frame, attributes, accepted, key } = track;
  const viewer = useViewer(video, { start: best_frame, range: [sightings[0]![0]!, sightings.at(-1)![0]!] });
  const { frame } = viewer.scene;
  const name = described(objectClass?.name, attributes);
  return (
    <>
      <div className={styles.bar}>
        {children}
        <Button
          size="xs"
          variant="default"
          component={Link}
          to={editorLink(video.project, { video: video.id, frame, track: accepted ? key : "" })}
        >
          Open in the editor
        </Button>
      </div>
      <Stage
        viewer={viewer}
        selected={key}
        beneath={(onStage) =>
          !accepted && (
            <FoundBox box={onStage(boxOn(sightings, frame))} name={name} color={objectClass?.color} chosen />
          )
        }
      />
      <Transport viewer={viewer} />
    </>
  );
}
