import { Anchor, Divider, Modal, Text } from "@mantine/core";
import { useDisclosure, useDocumentTitle } from "@mantine/hooks";
import { IconHourglass } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { Link, useNavigate, useSearchParams } from "react-router";

import type { ObjectClass, Sample, Video } from "../api/types";
import { ClassForm } from "../frames/ClassForm";
import { editorLink, keptQuery, useDecide } from "../frames/samples";
import { GuidelinesPanel } from "../guidelines/GuidelinesPanel";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { useClasses } from "../tracks/classes";
import { Standing } from "../tracks/words";
import { useIdParam } from "../ui/address";
import { Empty, Hint, Loaded } from "../ui/states";
import { videoQuery } from "../videos/video";
import styles from "./editor.module.css";
import { Lanes } from "./Lanes";
import { Stage } from "./Stage";
import { Toolbar } from "./Toolbar";
import { trackActions } from "./trackActions";
import { TrackPanel } from "./TrackPanel";
import { Transport } from "./Transport";
import { useTools } from "./useTools";
import { useViewer, type Place } from "./useViewer";

/** Browsers refuse to change the URL many times a second. */
const SHARE_AFTER_MS = 200;

/** The sampled frame that is this many steps from a place, through all of the project's videos. */
function stepped(samples: Sample[], { video, frame }: Place, steps: number): Place | undefined {
  const order = (sample: Sample) => sample.video_id - video || sample.frame - frame;
  const nearest =
    steps > 0
      ? samples.findIndex((each) => order(each) > 0)
      : samples.findLastIndex((each) => order(each) < 0);
  if (nearest < 0) return undefined;
  const found = samples[Math.min(Math.max(nearest + steps - Math.sign(steps), 0), samples.length - 1)]!;
  return { video: found.video_id, frame: found.frame };
}

function Editor({ video, classes }: { video: Video; classes: ObjectClass[] }) {
  useDocumentTitle(`Editor · ${video.name} · Video Annotator`);
  const { id, project } = video;
  const { write } = useRights();
  const navigate = useNavigate();
  const [params] = useSearchParams();
  const [step, setStep] = useState(params.get("step") ?? "");
  const [naming, { open: askForClass, close: named }] = useDisclosure();
  const samples = useQuery(keptQuery(project)).data;
  const sampledOnly = step === "sampled" && samples?.length !== 0;
  const decide = useDecide();

  const viewer = useViewer(video, {
    start: Number(params.get("frame")) || 0,
    stepTo: sampledOnly ? (frame, steps) => stepped(samples ?? [], { video: id, frame }, steps) : undefined,
    onLeave: (place) => void navigate(editorLink(project, { ...place, step })),
  });
  const tools = useTools(viewer, classes, params.get("track") ?? "", askForClass);
  const { frame, scene } = viewer;
  const { selected, actions, tool, key } = tools;

  const share = useEffectEvent(
    () => void navigate(editorLink(project, { video: id, frame, track: key, step }), { replace: true }),
  );
  useEffect(() => {
    const timer = setTimeout(() => share(), SHARE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [frame, key, step]);

  const own = samples?.filter((sample) => sample.video_id === id) ?? [];
  const sample = own.find((each) => each.frame === scene.frame);
  const toggleStep = () => setStep(sampledOnly ? "" : "sampled");
  const toggleKept = () => decide.mutate({ video: id, frame: scene.frame, kept: !sample });
  useKeys("Sampling", [
    { keys: ["S"], does: "Step over sampled frames only, or all", run: toggleStep },
    ...(write ? [{ keys: ["Shift+S"], does: "Keep or drop this frame", run: toggleKept }] : []),
  ]);

  return (
    <div className={styles.bench}>
      <aside className={styles.side} aria-label="Details">
        <div>
          <Anchor component={Link} to={`/projects/${project}/videos/${id}`} size="sm" fw={600}>
            {video.name}
          </Anchor>
          <Text size="xs" c="dimmed">
            Frame {scene.frame} · {sample ? sample.detail || "Added by a person" : "Not sampled"}
          </Text>
          {write && (
            <Text size="xs" c="dimmed">
              {tools.edits.saving ? "Saving…" : scene.tracking ? "Saved, tracking…" : "All saved"}
            </Text>
          )}
        </div>
        <Standing signOff={scene.mark?.sign_off} />
        <Divider />
        {selected && actions ? (
          <TrackPanel track={selected} {...{ actions, tools, classes, viewer }} />
        ) : (
          <>
            <Hint>
              {write
                ? "Press N and draw a box around an object. The tracker carries it back and forward; drag its box wherever it slips. When every object on a frame has its box, press 1."
                : "Click a box to see its track."}
            </Hint>
            <Hint>
              A solid box was drawn, a dashed one tracked, a dotted one interpolated. ? lists the keys.
            </Hint>
          </>
        )}
      </aside>
      <div className={styles.middle}>
        {write && <Toolbar {...{ viewer, tools, classes }} />}
        <Stage
          viewer={viewer}
          selected={key}
          notice={tools.notice}
          onSelect={tools.select}
          onDraw={tool?.kind === "draw" ? tools.draw : undefined}
          onMove={
            write && !tool ? (track, box) => trackActions(track, viewer, tools.edits).place(box) : undefined
          }
        />
        <Transport viewer={viewer}>
          <KeyButton
            shortcut="S"
            variant={sampledOnly ? "filled" : "default"}
            aria-pressed={sampledOnly}
            disabled={!samples?.length}
            onClick={toggleStep}
          >
            Sampled only
          </KeyButton>
        </Transport>
        <Lanes
          viewer={viewer}
          sampled={own.map((each) => each.frame)}
          selected={key}
          onSelect={tools.select}
        />
      </div>
      <GuidelinesPanel />
      <Modal
        opened={naming}
        onClose={named}
        title="What will you draw boxes around?"
        size="lg"
        returnFocus={false}
      >
        <ClassForm onSaved={named} />
      </Modal>
    </div>
  );
}

export function EditorPage() {
  const id = useIdParam("video");
  const project = useProject();
  const video = useQuery(videoQuery(id));
  const classes = useClasses();
  return (
    <Loaded query={video}>
      {(found) =>
        found.frame_count && found.project === project.id ? (
          <Loaded query={classes}>{(rows) => <Editor key={id} video={found} classes={rows} />}</Loaded>
        ) : (
          <Empty icon={IconHourglass} title={`${found.name} has no frames here`}>
            {found.error || "They appear once a worker has read the video, and only in its own project."}
          </Empty>
        )
      }
    </Loaded>
  );
}
