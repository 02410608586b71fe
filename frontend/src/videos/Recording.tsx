import { Autocomplete, Button, Modal, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { Video } from "../api/types";
import { useRights } from "../session/session";
import { wallClock } from "../tracks/words";
import { Form } from "../ui/Form";

/** The start by the clock of the recording's zone, as a datetime-local input holds it. */
function localStart({ recorded_at, time_zone }: Video): string {
  // Swedish writes dates in the ISO order.
  const written = recorded_at && new Date(recorded_at).toLocaleString("sv", { timeZone: time_zone });
  return written?.replace(" ", "T") ?? "";
}

/** When the footage was recorded, from which its frames get their wall-clock times. */
export function Recording({ video }: { video: Video }) {
  const { write } = useRights();
  const [opened, { open, close }] = useDisclosure();
  const start = localStart(video);
  const save = useMutation({
    mutationFn(field: (name: string) => string) {
      const body = { recorded_at: field("start") || null, time_zone: field("zone") };
      return api.POST("/api/v1/videos/{id}/recording/", { ...byId(video.id), body });
    },
    onSuccess: close,
    meta: { inline: true, changes: ["video", "picture"] },
  });
  return (
    <>
      <Button size="compact-xs" variant="default" disabled={!write} onClick={open}>
        {start ? `Recorded ${wallClock(start)} ${video.time_zone}` : "Set the recording’s start"}
      </Button>
      <Modal opened={opened} onClose={close} title="When was this recorded?">
        <Form mutation={save} submit="Save" onSubmit={save.mutate}>
          <TextInput
            name="start"
            type="datetime-local"
            step={1}
            label="Start"
            description="By the clock beside the camera, in the time zone below."
            defaultValue={start}
          />
          <Autocomplete
            name="zone"
            label="Time zone"
            description="Such as Europe/Berlin or +02:00."
            data={Intl.supportedValuesOf("timeZone")}
            limit={8}
            defaultValue={start ? video.time_zone : Intl.DateTimeFormat().resolvedOptions().timeZone}
            required
          />
        </Form>
      </Modal>
    </>
  );
}
