import { useNavigate } from "react-router";

import type { Sample } from "../api/types";
import { useKeys, type Binding } from "../keys/useKeys";
import { useEditOutbox } from "../labels/OutboxProvider";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { offerUndo } from "../ui/offerUndo";
import { showMore, type Pager } from "../ui/states";
import classes from "./frames.module.css";
import { SampleCard } from "./SampleCard";
import { editorLink, maskEditorLink, useDecide } from "./samples";
import { useGridCursor } from "./useGridCursor";

export function SampleGrid({ samples, pager }: { samples: Sample[]; pager: Pager }) {
  const project = useProject();
  const { write } = useRights();
  const navigate = useNavigate();
  const outbox = useEditOutbox();
  const decide = useDecide();
  const { grid, current, moving, cardProps } = useGridCursor(samples, () => showMore(pager));

  const linkTo = ({ video_id, frame, kept }: Sample, link = editorLink) =>
    link(project.id, { video: video_id, frame, step: kept ? "sampled" : "" });
  function toggle({ video_id: video, frame, kept }: Sample) {
    const undo = () => decide.mutate({ video, frame, kept });
    decide.mutate(
      { video, frame, kept: !kept },
      { onSuccess: () => offerUndo(`${kept ? "Dropped" : "Restored"} frame ${frame}.`, undo) },
    );
  }
  function markEmpty() {
    const { video_id: video, frame } = current;
    const { statement } = outbox.markOn(video, frame)?.wanted ?? current;
    outbox.add([
      { video, frame, revision: null, wanted: { statement: statement === "empty" ? null : "empty" } },
    ]);
  }
  const changing: Binding[] = [
    { keys: ["Delete", "Backspace"], does: "Drop or restore", run: () => toggle(current) },
    { keys: ["2"], does: "Nothing here", run: markEmpty },
  ];
  useKeys("Frames", [
    moving,
    { keys: ["Enter"], does: "Open in the editor", run: () => void navigate(linkTo(current)) },
    {
      keys: ["M"],
      does: "Open in the mask editor",
      run: () => void navigate(linkTo(current, maskEditorLink)),
    },
    ...(write ? changing : []),
  ]);

  return (
    <div ref={grid} className={classes.grid} role="list" aria-label="Frames">
      {samples.map((sample, at) => (
        <div key={`${sample.video_id} ${sample.frame}`} {...cardProps(at)}>
          <SampleCard
            sample={sample}
            to={linkTo(sample)}
            toMasks={linkTo(sample, maskEditorLink)}
            onToggle={write ? () => toggle(sample) : undefined}
          />
        </div>
      ))}
    </div>
  );
}
