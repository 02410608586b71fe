import { Text } from "@mantine/core";

import type { QueuedFrame, Video } from "../api/types";
import classes from "../editor/editor.module.css";
import { Stage } from "../editor/Stage";
import { useViewer } from "../editor/useViewer";
import { editorLink } from "../frames/samples";
import { useSession } from "../session/session";
import { isSingleBox } from "../tracks/keyframes";
import { when } from "../tracks/words";
import { Verdicts, type Desk } from "./Verdicts";

const QUESTIONS = {
  complete: "Marked as complete. Does every object have its box?",
  empty: "Marked as “nothing here”. Is that so?",
};

export function FrameCheck({
  item: { frame },
  video,
  desk,
}: {
  item: QueuedFrame;
  video: Video;
  desk: Desk;
}) {
  const { user } = useSession();
  const viewer = useViewer(video, { start: frame, range: [frame, frame] });
  const { scene } = viewer;
  const open = scene.tracks.filter(({ placed, saved }) => placed && saved?.sign_off?.verdict !== "approved");
  const singles = open.flatMap(({ state, saved }) =>
    saved && !saved.sign_off && saved.author.id !== user.id && isSingleBox(state) ? [saved] : [],
  );
  return (
    <>
      <Verdicts
        name={`Frame ${frame}`}
        subject={scene.ready ? scene.mark : undefined}
        along={singles}
        editor={editorLink(video.project, { video: video.id, frame })}
        desk={desk}
      />
      <Stage
        viewer={viewer}
        selected={undefined}
        notice={
          scene.ready && (scene.statement ? QUESTIONS[scene.statement] : "This frame is no longer marked.")
        }
      />
      <div className={classes.bar}>
        <Text size="xs" flex={1} truncate>
          {open.length > 0 &&
            `It trains only once these are approved too: ${open.map(({ name }) => name).join(", ")}.`}
        </Text>
        <Text size="xs" c="dimmed">
          {video.name} · {scene.picture && when(scene.picture)}
        </Text>
      </div>
    </>
  );
}
