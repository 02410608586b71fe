import { Anchor, Group, Modal, NumberInput, Pill, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { VideoEvent } from "../api/types";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useRights } from "../session/session";
import { Form } from "../ui/Form";
import { clock } from "../ui/format";
import { offerUndo } from "../ui/offerUndo";
import { Hint } from "../ui/states";

/** An imported log can hold thousands, so those around the playhead are listed. */
const LISTED = 12;
const meta = { changes: ["events"] };

export function useEvents(id: number) {
  return useQuery({
    queryKey: ["events", id],
    queryFn: () =>
      allRows((position) =>
        api.GET("/api/v1/videos/{id}/events/", {
          params: { path: { id }, query: { limit: 1000, ...position } },
        }),
      ),
  });
}

interface Props {
  video: number;
  events: VideoEvent[];
  time: number;
  onSeek: (seconds: number) => void;
}

export function Events({ video, events, time, onSeek }: Props) {
  const { write } = useRights();
  const [marking, setMarking] = useState<number | null>(null);
  const add = useMutation({
    mutationFn: (body: Omit<VideoEvent, "id" | "video">) =>
      api.POST("/api/v1/videos/{id}/events/", { ...byId(video), body }),
    onSuccess: () => setMarking(null),
    meta,
  });
  const remove = useMutation({
    mutationFn: ({ id }: VideoEvent) => api.DELETE("/api/v1/events/{id}/", byId(id)),
    onSuccess: (_, event) => offerUndo("Removed the event.", () => add.mutate(event)),
    meta,
  });
  const mark = () => setMarking(Number(time.toFixed(2)));
  useKeys("Events", write ? [{ keys: ["E"], does: "Mark an event here", run: mark }] : []);
  const from = Math.max(0, events.findLastIndex(({ start_s }) => start_s <= time) - LISTED / 2);

  return (
    <Group gap={6} role="group" aria-label="Events">
      {write && (
        <KeyButton shortcut="E" onClick={mark}>
          Mark an event
        </KeyButton>
      )}
      {write && !events.length && <Hint>Sampling keeps more frames around events.</Hint>}
      {events.slice(from, from + LISTED).map((event) => (
        <Pill
          key={event.id}
          bd="1px solid var(--line)"
          withRemoveButton={write}
          removeButtonProps={{ "aria-label": `Remove ${event.name}`, "aria-hidden": false, tabIndex: 0 }}
          onRemove={() => remove.mutate(event)}
        >
          <Anchor component="button" inherit onClick={() => onSeek(event.start_s)}>
            {clock(event.start_s, 1)} {event.name}
          </Anchor>
        </Pill>
      ))}
      {events.length > LISTED && <Hint>of {events.length.toLocaleString()}</Hint>}
      {marking !== null && (
        <Modal opened onClose={() => setMarking(null)} title="Mark an event">
          <Form
            submit="Mark"
            onSubmit={(field) =>
              add.mutate({
                name: field("name"),
                start_s: Number(field("start")),
                end_s: Number(field("end")) || undefined,
              })
            }
          >
            <TextInput
              name="name"
              label="Name"
              description="The tracker stops at one with “changeover” in its name."
              data-autofocus
            />
            <Group gap="xs" grow>
              <NumberInput name="start" label="From second" defaultValue={marking} min={0} required />
              <NumberInput name="end" label="To second" placeholder="Only a moment" min={0} />
            </Group>
          </Form>
        </Modal>
      )}
    </Group>
  );
}
