import { Checkbox, Group, Input, NativeSelect, NumberInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { BoxFormat } from "../api/types";
import { useProject } from "../projects/project";
import { VideoFilter } from "../review/VideoFilter";
import { Form } from "../ui/Form";
import { Section } from "../ui/Section";
import { ExportList } from "./Exports";

const FORMATS: { value: BoxFormat; label: string }[] = [
  { value: "coco", label: "COCO" },
  { value: "yolo", label: "YOLO" },
  { value: "mot", label: "MOT" },
  { value: "cvat-images", label: "CVAT XML, images" },
  { value: "cvat-video", label: "CVAT XML, video" },
  { value: "labelstudio-images", label: "Label Studio, images" },
  { value: "labelstudio-video", label: "Label Studio, video" },
];

const CONTENTS = [
  { label: "Signed-off boxes", options: {} },
  { label: "All, on sampled frames", options: { all: true, sampled: true } },
  { label: "All, on every frame", options: { all: true } },
];

export function ExportBoxes() {
  const { id } = useProject();
  const [video, setVideo] = useState("");
  const start = useMutation({
    mutationFn: (field: (name: string) => string) =>
      api.POST("/api/v1/projects/{id}/exports/boxes/", {
        ...byId(id),
        body: {
          ...CONTENTS.find(({ label }) => label === field("content"))!.options,
          format: field("format") as BoxFormat,
          video: Number(video) || null,
          images: Boolean(field("images")),
          val: Number(field("val")) / 100,
          test: Number(field("test")) / 100,
        },
      }),
    meta: { inline: true, changes: ["exports"] },
  });
  const share = { size: "xs", w: 100, min: 0, max: 99, defaultValue: 0 };
  return (
    <Section
      title="Export boxes"
      about="A zip of tracks and boxes. A frame is signed off once its mark and every track on it are approved. Splits never divide a track or neighbouring frames."
    >
      <Form mutation={start} submit="Export boxes" onSubmit={start.mutate}>
        <Group gap="xs" align="end">
          <NativeSelect size="xs" name="format" label="Format" data={FORMATS} />
          <NativeSelect size="xs" name="content" label="Boxes" data={CONTENTS.map(({ label }) => label)} />
          <Input.Wrapper size="xs" label="Video">
            <VideoFilter value={Number(video) || undefined} onChange={setVideo} />
          </Input.Wrapper>
          <NumberInput name="val" label="Validation, %" {...share} />
          <NumberInput name="test" label="Test, %" {...share} />
          <Checkbox size="xs" mb={7} name="images" label="With images" defaultChecked />
        </Group>
      </Form>
      <ExportList boxes />
    </Section>
  );
}
