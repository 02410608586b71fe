import { Anchor, Divider, Modal, Text } from "@mantine/core";
import { useDisclosure, useDocumentTitle } from "@mantine/hooks";
import { Link, useSearchParams } from "react-router";

import type { ObjectClass, Video } from "../api/types";
import { SuggestedBoxes, SuggestionList } from "../detector/Suggestions";
import { useOffer, useSuggestions } from "../detector/useSuggestions";
import { ClassForm } from "../frames/ClassForm";
import { editorLink, useDecide } from "../frames/samples";
import { GuidelinesPanel } from "../guidelines/GuidelinesPanel";
import { useKeys } from "../keys/useKeys";
import { useRights } from "../session/session";
import { Standing } from "../tracks/words";
import { useSharedLink } from "../ui/address";
import { Hint } from "../ui/states";
import styles from "./editor.module.css";
import { Lanes } from "./Lanes";
import { OnFrames } from "./OnFrames";
import { Stage } from "./Stage";
import { Toolbar } from "./Toolbar";
import { trackActions } from "./trackActions";
import { TrackPanel } from "./TrackPanel";
import { Transport } from "./Transport";
import { SampledOnly, useStepping } from "./useStepping";
import { useTools } from "./useTools";

function Editor({ video, classes }: { video: Video; classes: ObjectClass[] }) {
  useDocumentTitle(`Editor · ${video.name} · Video Annotator`);
  const { id, project } = video;
  const { write } = useRights();
  const [params] = useSearchParams();
  const [naming, { open: askForClass, close: named }] = useDisclosure();
  const decide = useDecide();

  const stepping = useStepping(video, editorLink);
  const { viewer, step, own } = stepping;
  const offer = useOffer(viewer, classes);
  const tools = useTools(viewer, classes, params.get("track") ?? "", askForClass, offer.open.length);
  const suggestions = useSuggestions(offer, viewer, tools);
  const { frame, scene } = viewer;
  const { selected, actions, tool, key } = tools;

  useSharedLink(editorLink(project, { video: id, frame, track: key, step }));

  const sample = own.find((each) => each.frame === scene.frame);
  const toggleKept = () => decide.mutate({ video: id, frame: scene.frame, kept: !sample });
  useKeys("Sampling", write ? [{ keys: ["Shift+S"], does: "Keep or drop this frame", run: toggleKept }] : []);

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
        <SuggestionList suggestions={suggestions} />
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
          beneath={(onStage) => <SuggestedBoxes {...{ suggestions, onStage }} />}
          onSelect={tools.select}
          onDraw={tool?.kind === "draw" ? tools.draw : undefined}
          onMove={
            write && !tool ? (track, box) => trackActions(track, viewer, tools.edits).place(box) : undefined
          }
        />
        <Transport viewer={viewer}>
          <SampledOnly stepping={stepping} />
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
  return <OnFrames editor={Editor} />;
}
