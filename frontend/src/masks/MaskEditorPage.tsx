import { Anchor, ColorSwatch, Divider, Group, Modal, Text, UnstyledButton } from "@mantine/core";
import { useDisclosure, useDocumentTitle, useLocalStorage } from "@mantine/hooks";
import { Link } from "react-router";

import type { ObjectClass, Video } from "../api/types";
import styles from "../editor/editor.module.css";
import { OnFrames } from "../editor/OnFrames";
import { pressed } from "../editor/Toolbar";
import { Transport } from "../editor/Transport";
import { SampledOnly, useStepping } from "../editor/useStepping";
import { ClassForm } from "../frames/ClassForm";
import { maskEditorLink } from "../frames/samples";
import { GuidelinesPanel } from "../guidelines/GuidelinesPanel";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useRights } from "../session/session";
import { useSharedLink } from "../ui/address";
import { Failure, Hint } from "../ui/states";
import { MaskPanel } from "./MaskPanel";
import { MaskStage } from "./MaskStage";
import { MaskToolbar } from "./MaskToolbar";
import { noticeOf } from "./notice";
import { Overlays } from "./Overlays";
import { Overview } from "./Overview";
import { useMaskKeys } from "./useMaskKeys";
import { useMaskTools, type MaskTools } from "./useMaskTools";
import { usePrepared } from "./usePrepared";

function Objects({ selection: { all, mask, track, select } }: Pick<MaskTools, "selection">) {
  return (
    <div role="listbox" aria-label="Masks and tracks">
      {all.map((each) => (
        <UnstyledButton
          key={each.key}
          role="option"
          w="100%"
          className={styles.item}
          aria-current={each === (mask ?? track)}
          aria-selected={each === (mask ?? track)}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => select(each)}
        >
          <Group gap={6} wrap="nowrap">
            <ColorSwatch color={each.color} size={10} flex="none" />
            <Text size="sm" fw="inherit" truncate>
              {"draft" in each ? each.name : `${each.name}, no mask yet`}
            </Text>
          </Group>
        </UnstyledButton>
      ))}
    </div>
  );
}

function MaskEditor({ video, classes }: { video: Video; classes: ObjectClass[] }) {
  useDocumentTitle(`Mask editor · ${video.name} · Video Annotator`);
  const { id, project } = video;
  const { write } = useRights();
  const [naming, { open: askForClass, close: named }] = useDisclosure();
  const [heat, setHeat] = useLocalStorage({ key: "va:heat", defaultValue: true });
  const stepping = useStepping(video, maskEditorLink);
  const { viewer } = stepping;
  const tools = useMaskTools(stepping, classes, askForClass);
  const { selection, edits, zoom, region, extent, query } = tools;
  const { mask } = selection;
  const prepared = usePrepared(viewer, tools.tracks.next, write);
  useMaskKeys(tools, classes);
  useKeys("Uncertainty", [{ keys: ["U"], does: "Show or hide the heat map", run: () => setHeat(!heat) }]);
  useSharedLink(
    maskEditorLink(project, { video: id, frame: viewer.frame, ...selection.keys, step: stepping.step }),
  );

  const notice = write && noticeOf(tools);
  const notices = (
    <>
      {notice && <p role="status">{notice}</p>}
      <Failure error={query.data ? null : query.error} retry={query.refetch} />
      {mask?.refusal ? (
        <Failure error={new Error(`${mask.refusal} Ctrl+Z takes your last step back.`)} retry={edits.retry} />
      ) : (
        <Failure error={mask?.work ? null : prepared.error} retry={prepared.refetch} />
      )}
    </>
  );
  return (
    <div className={styles.bench}>
      <aside className={styles.side} aria-label="Details">
        <div>
          <Anchor component={Link} to={`/projects/${project}/videos/${id}`} size="sm" fw={600}>
            {video.name}
          </Anchor>
          {write && (
            <Text size="xs" c="dimmed">
              {edits.saving ? "Saving…" : "All saved"} ·{" "}
              {prepared.data ? "Ready" : prepared.error ? "Not ready" : "Preparing the picture…"}
            </Text>
          )}
        </div>
        <Objects selection={selection} />
        <Divider />
        {mask ? (
          <MaskPanel {...{ mask, tools, classes, video }} />
        ) : (
          <Hint>
            {write
              ? "Press N and drag a box around an object, or select a track and press Enter. You are then shown the regions where your work helps most. ? lists the keys."
              : "Click a mask to see who made it."}
          </Hint>
        )}
        {mask && extent && <Overview {...{ viewer, mask, extent }} view={zoom[1]} window={region?.window} />}
      </aside>
      <div className={styles.middle}>
        {write && <MaskToolbar {...{ tools, classes }} />}
        <MaskStage
          {...{ viewer, zoom, notices }}
          masks={tools.masks}
          selected={mask}
          pen={tools.pen}
          crosshair={tools.tool !== "region"}
        >
          {(trail, hover) => <Overlays {...{ tools, heat, trail, hover }} />}
        </MaskStage>
        <Transport viewer={viewer}>
          <SampledOnly stepping={stepping} />
          <KeyButton shortcut="U" {...pressed(heat)} onClick={() => setHeat(!heat)}>
            Heat map
          </KeyButton>
          {write && (
            <KeyButton shortcut="Enter" disabled={!region} onClick={tools.confirm}>
              Accept region
            </KeyButton>
          )}
        </Transport>
      </div>
      <GuidelinesPanel />
      <Modal
        opened={naming}
        onClose={named}
        title="What will you make masks of?"
        size="lg"
        returnFocus={false}
      >
        <ClassForm onSaved={named} />
      </Modal>
    </div>
  );
}

export function MaskEditorPage() {
  return <OnFrames editor={MaskEditor} />;
}
