import { Button, Text } from "@mantine/core";
import { useState } from "react";

import type { Flag, QueuedTrack, Video } from "../api/types";
import classes from "../editor/editor.module.css";
import { Stage } from "../editor/Stage";
import { seenOf, tell } from "../editor/trackActions";
import { Transport } from "../editor/Transport";
import { useEdits } from "../editor/useEdits";
import { useViewer } from "../editor/useViewer";
import { editorLink } from "../frames/samples";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useRights } from "../session/session";
import { flagName } from "../tracks/words";
import { Evidence } from "./Evidence";
import { placeOf } from "./queue";
import { Verdicts, type Desk } from "./Verdicts";

const FLAGS_LISTED = 6;

export function TrackCheck({ item, video, desk }: { item: QueuedTrack; video: Video; desk: Desk }) {
  const { write } = useRights();
  const [track, setTrack] = useState<Omit<QueuedTrack, "video">>(item);
  const viewer = useViewer(video, {
    start: placeOf(item).frame,
    range: [track.first_frame, track.last_frame],
  });
  const edits = useEdits(viewer);
  const { scene, frame, seek } = viewer;
  const shown = scene.tracks.find(({ key }) => key === item.key);
  if (shown?.saved && shown.saved !== track) setTrack(shown.saved);

  const flags = track.flags ?? [];
  const distance = (flag: Flag) => Math.abs(flag.frame - frame);
  const nearest = flags.toSorted((a, b) => distance(a) - distance(b));
  const swap = nearest.find(({ kind }) => kind === "swap");
  const other = swap && scene.tracks.find(({ saved }) => saved?.id === swap.other);

  function toFlag(key: string) {
    const later = flags.find((flag) => flag.frame > frame) ?? flags[0];
    const earlier = flags.findLast((flag) => flag.frame < frame) ?? flags.at(-1);
    seek((key === "J" ? later : earlier)?.frame ?? frame);
  }
  function mend() {
    if (!shown || !swap || !other) return;
    edits.operate({ kind: "swap", track: seenOf(shown), other: seenOf(other), frame: swap.frame }, () =>
      tell(`Swapped from frame ${swap.frame}. Both tracks now need another member’s sign-off.`),
    );
  }
  useKeys("Flags", [
    { keys: ["J", "Shift+J"], does: "Next or previous flag", run: toFlag },
    { keys: ["T"], does: "The least trusted frame", run: () => seek(track.least_trusted_frame ?? frame) },
    ...(write ? [{ keys: ["W"], does: "Mend the nearest swap", run: mend }] : []),
  ]);

  return (
    <>
      <Verdicts
        name={shown?.name ?? "Track"}
        subject={scene.ready && !track.tracking ? shown?.saved : undefined}
        editor={editorLink(video.project, { video: video.id, frame, track: item.key })}
        desk={edits.mayUndo ? { ...desk, undo: edits.undo } : desk}
      />
      <Stage
        viewer={viewer}
        selected={item.key}
        notice={scene.ready && !shown && "This track has been deleted or moved since the queue was loaded."}
      />
      <Transport viewer={viewer} />
      <div className={classes.bar} role="group" aria-label="Flags">
        {flags
          .filter((flag) => nearest.indexOf(flag) < FLAGS_LISTED)
          .map((flag, index) => (
            <Button
              key={index}
              size="xs"
              color="orange.9"
              variant={flag.frame === frame ? "filled" : "default"}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => seek(flag.frame)}
            >
              {flagName(flag)} at {flag.frame}
            </Button>
          ))}
        {flags.length > 1 && (
          <KeyButton shortcut="J" onClick={() => toFlag("J")}>
            Next of {flags.length}
          </KeyButton>
        )}
        {write && other && (
          <KeyButton shortcut="W" onClick={mend}>
            Mend the swap with {other.name}
          </KeyButton>
        )}
        {!flags.length && (
          <Text size="xs" c="dimmed" lh="30px">
            {track.flags ? "No flags." : "Looking for likely mistakes…"}
          </Text>
        )}
      </div>
      <Evidence track={track} viewer={viewer} />
    </>
  );
}
