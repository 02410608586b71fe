import { Button, Fieldset, NativeSelect, Stack, Text, Title } from "@mantine/core";
import type { ChangeEvent } from "react";

import type { ObjectClass, Video } from "../api/types";
import { KeyButton } from "../keys/KeyButton";
import { useRights } from "../session/session";
import { AttributeField } from "../tracks/AttributeField";
import { takenBy } from "../tracks/keyframes";
import { Standing } from "../tracks/words";
import { idOptions } from "../ui/FilterSelect";
import { count } from "../ui/format";
import { MaskHistory } from "./MaskHistory";
import { factsOf, type Draft, type State } from "./masks";
import type { ShownMask } from "./useMasks";
import type { MaskTools } from "./useMaskTools";

interface Props {
  mask: ShownMask;
  tools: MaskTools;
  classes: ObjectClass[];
  video: Video;
}

export function MaskPanel({ mask, tools: { edits, selection, tracks, step }, classes, video }: Props) {
  const { write } = useRights();
  const { draft, saved } = mask;
  const area = step?.area ?? saved?.area;
  const change = (to: Partial<Draft>) => edits.change(mask, to);
  const restore = (state: State) => change({ ...factsOf(state), frame: draft.frame, shape: state.rle });
  const trackRows = selection.tracks.map(({ saved, name }) => ({ id: saved!.id, name }));
  if (draft.track && !selection.track) trackRows.push({ id: draft.track, name: `Track ${draft.track}` });

  function setClass({ target }: ChangeEvent<HTMLSelectElement>) {
    const to = classes[target.selectedIndex]!;
    change({ object_class: to.id, attributes: takenBy(to, draft.attributes) });
    target.blur();
  }
  function setTrack({ target }: ChangeEvent<HTMLSelectElement>) {
    change({ track: Number(target.value) || null });
    selection.setKeys({ mask: mask.key, track: "" });
    target.blur();
  }
  function setAttribute(name: string, value: string) {
    const others = Object.entries(draft.attributes).filter(([each]) => each !== name);
    change({ attributes: Object.fromEntries(value ? [...others, [name, value]] : others) });
  }

  return (
    <>
      <div>
        <Title order={2}>{mask.name}</Title>
        <Text size="xs" c="dimmed">
          {area === undefined ? "Finding its pixels…" : count(area, "pixel")}
        </Text>
      </div>
      <Standing signOff={saved?.sign_off} />
      {write && saved?.sign_off?.verdict === "rejected" && (
        <Button size="xs" variant="default" flex="none" onClick={() => edits.sendBack(mask)}>
          Send back unchanged
        </Button>
      )}
      <Stack
        gap="xs"
        miw={0}
        renderRoot={(root) => <Fieldset variant="unstyled" disabled={!write} {...root} />}
      >
        <NativeSelect
          size="xs"
          label="Class"
          data={idOptions("", classes).slice(1)}
          value={draft.object_class}
          onChange={setClass}
        />
        {mask.objectClass?.attributes?.map(({ name, values }) => (
          <AttributeField
            key={`${mask.key} ${name}`}
            label={name}
            values={values}
            value={new Map(Object.entries(draft.attributes)).get(name) ?? ""}
            onChange={(value) => setAttribute(name, value)}
          />
        ))}
        {trackRows.length > 0 && (
          <NativeSelect
            size="xs"
            label="Track"
            data={idOptions("None", trackRows)}
            value={draft.track ?? ""}
            onChange={setTrack}
          />
        )}
        {!video.still && tracks.carriesTo !== undefined && (
          <KeyButton shortcut="G" justify="space-between" disabled={mask.waiting} onClick={tracks.carry}>
            Carry to frame {tracks.carriesTo}
          </KeyButton>
        )}
        <KeyButton shortcut="Del" justify="space-between" onClick={() => edits.remove(mask)}>
          Delete
        </KeyButton>
      </Stack>
      {saved && <MaskHistory mask={saved} onRestore={write ? restore : undefined} />}
    </>
  );
}
