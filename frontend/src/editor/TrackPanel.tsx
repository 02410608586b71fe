import {
  Anchor,
  Button,
  Checkbox,
  Fieldset,
  Group,
  Loader,
  NativeSelect,
  SimpleGrid,
  Stack,
  Text,
  Title,
} from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { ObjectClass, Track } from "../api/types";
import { KeyButton } from "../keys/KeyButton";
import { useRights } from "../session/session";
import { AttributeField } from "../tracks/AttributeField";
import { inForce, keyframeAt, withClass } from "../tracks/keyframes";
import type { ShownTrack } from "../tracks/useScene";
import { Standing } from "../tracks/words";
import { ActionButton } from "../ui/ActionButton";
import { idOptions } from "../ui/FilterSelect";
import { Fault } from "../ui/states";
import type { TrackActions } from "./trackActions";
import type { Tools } from "./useTools";
import type { Viewer } from "./useViewer";

const STOPS: Record<string, string> = {
  exit: "at the edge",
  lost: "the tracker lost it",
  cut: "there is a cut",
  changeover: "there is a changeover",
  limit: "add a keyframe to track further",
};

function TrackerReport({ track, tools, viewer }: { track: Track; tools: Tools; viewer: Viewer }) {
  const retry = useMutation({
    mutationFn: () => api.POST("/api/v1/tracks/{id}/retry/", byId(track.id)),
    meta: { changes: ["window"] },
  });
  if (track.tracking) {
    return (
      <Group gap="xs" role="status">
        <Loader size={12} color="gray" /> Tracking…
      </Group>
    );
  }
  const end = (word: string, frame: number, stop = "") => (
    <Text size="xs">
      <Anchor component="button" inherit onClick={() => viewer.seek(frame)}>
        {word} at frame {frame}
      </Anchor>
      {STOPS[stop] &&
        `: ${stop === "limit" && [0, viewer.last].includes(frame) ? "so does the video" : STOPS[stop]}.`}
    </Text>
  );
  return (
    <>
      <div>
        {end("Starts", track.first_frame, track.stops[0])}
        {end("Ends", track.last_frame, track.stops[1])}
      </div>
      {track.least_trusted_frame !== null && (
        <KeyButton shortcut="T" flex="none" onClick={tools.toLeastTrusted}>
          Least trusted: frame {track.least_trusted_frame}
        </KeyButton>
      )}
      {track.tracking_error && (
        <div>
          <Fault>Tracking failed. {track.tracking_error}</Fault>
          <ActionButton mutation={retry}>Track again</ActionButton>
        </div>
      )}
    </>
  );
}

function Attributes({ track, frame, actions }: { track: ShownTrack; frame: number; actions: TrackActions }) {
  const held = new Map(
    Object.entries({ ...track.state.attributes, ...inForce(track.state, frame).attributes }),
  );
  return track.objectClass?.attributes?.map(({ name, values, per_frame }) => (
    <AttributeField
      key={`${track.key} ${name}`}
      label={per_frame ? `${name}, from this frame` : name}
      values={values}
      value={held.get(name) ?? ""}
      onChange={(to) => actions.setAttribute(name, to, per_frame)}
    />
  ));
}

interface Props {
  track: ShownTrack;
  actions: TrackActions;
  tools: Tools;
  classes: ObjectClass[];
  viewer: Viewer;
}

export function TrackPanel({ track, actions, tools, classes, viewer }: Props) {
  const { write } = useRights();
  const { state, saved, placed } = track;
  const { frame } = viewer.scene;
  const button = (label: string, shortcut: string, onClick: () => void, on?: boolean) => (
    <KeyButton
      {...{ shortcut, onClick }}
      variant={on ? "filled" : "default"}
      aria-pressed={on}
      justify="space-between"
    >
      {label}
    </KeyButton>
  );
  return (
    <>
      <Title order={2}>{track.name}</Title>
      <Standing signOff={saved?.sign_off} />
      {write && saved?.sign_off?.verdict === "rejected" && (
        <Button size="xs" variant="default" flex="none" onClick={() => actions.save(state)}>
          Send back unchanged
        </Button>
      )}
      {saved && !viewer.video.still && <TrackerReport track={saved} tools={tools} viewer={viewer} />}
      <Stack
        gap="xs"
        miw={0}
        renderRoot={(root) => <Fieldset variant="unstyled" disabled={!write} {...root} />}
      >
        <NativeSelect
          size="xs"
          label="Class"
          data={idOptions("", classes).slice(1)}
          value={state.object_class}
          onChange={({ target }) => {
            actions.save(withClass(state, classes[target.selectedIndex]!));
            target.blur();
          }}
        />
        <Attributes track={track} frame={frame} actions={actions} />
        {!viewer.video.still && (
          <Checkbox
            size="xs"
            label="The tracker follows it"
            checked={state.follow}
            onChange={({ target }) => actions.save({ ...state, follow: target.checked })}
          />
        )}
        <SimpleGrid cols={2} spacing={6}>
          {!viewer.video.still && (
            <>
              {button("Keyframe", "K", actions.toggleKeyframe, Boolean(keyframeAt(state, frame)))}
              {button("Outside", "O", actions.toggleOutside, !placed)}
              {button("Merge", "M", () => tools.pair("merge"), tools.tool?.kind === "merge")}
              {button("Swap", "W", () => tools.pair("swap"), tools.tool?.kind === "swap")}
              {button("Split", "Alt+M", actions.split)}
            </>
          )}
          {button("Occluded", "Q", actions.toggleOccluded, Boolean(placed?.occluded))}
          {button("Delete", "Del", actions.remove)}
        </SimpleGrid>
      </Stack>
    </>
  );
}
