import { Button, Code, Group, Input, Modal, NativeSelect, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import { ENCODINGS } from "../exchange/Imports";
import { useProject } from "../projects/project";
import { VideoFilter } from "../review/VideoFilter";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { Problems } from "../uploads/Outcome";

const TIMES = [
  { value: "", label: "Tell from the file" },
  { value: "offsets", label: "Offsets into the video" },
  { value: "clock", label: "Clock times" },
];
const DATE_ORDERS = [
  { value: "", label: "Tell from the file" },
  { value: "day_first", label: "Day first" },
  { value: "month_first", label: "Month first" },
];

function EventFile() {
  const { id } = useProject();
  const [video, setVideo] = useState("");
  const send = useMutation({
    mutationFn(field: (name: string) => string) {
      const form = new FormData();
      for (const name of ["file", "times", "date_order", "encoding"])
        if (field(name)) form.set(name, field(name));
      if (video) form.set("video", video);
      return body(api.POST("/api/v1/projects/{id}/events/import/", { ...byId(id), body: form as never }));
    },
    meta: { inline: true, changes: ["events"] },
  });
  return (
    <Form mutation={send} submit="Import" onSubmit={send.mutate}>
      <Text size="sm">
        A CSV file of offsets or clock times. Clock times need each recording’s start and time zone, which are
        on the video’s page.
      </Text>
      <Code block>{"time,end,event\n2025-03-04 14:05:10,,jam\n2025-03-04 14:30:00,14:36:00,changeover"}</Code>
      <input type="file" name="file" aria-label="File of events" accept=".csv,.tsv,.txt" required />
      <Group gap="xs" grow>
        <NativeSelect size="xs" name="times" label="Times" data={TIMES} />
        <NativeSelect size="xs" name="date_order" label="Dates" data={DATE_ORDERS} />
        <NativeSelect size="xs" name="encoding" label="Text encoding" data={ENCODINGS} />
      </Group>
      <Input.Wrapper size="xs" label="For rows that name no video">
        <VideoFilter value={Number(video) || undefined} onChange={setVideo} />
      </Input.Wrapper>
      {send.data && (
        <div role="status">
          <Text size="sm">
            Imported {count(send.data.events, "event")}, skipped {send.data.skipped}. They count from the next
            sampling.
          </Text>
          <Problems problems={send.data.skips} />
        </div>
      )}
    </Form>
  );
}

export function ImportEvents() {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button size="xs" variant="default" onClick={open}>
        Import events
      </Button>
      <Modal opened={opened} onClose={close} title="Import events" size="lg">
        <EventFile />
      </Modal>
    </>
  );
}
