import { Checkbox, Group, Input, NativeSelect, NumberInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { BoxFormat, MaskFormat } from "../api/types";
import { useProject } from "../projects/project";
import { VideoFilter } from "../review/VideoFilter";
import { Form } from "../ui/Form";
import { Section } from "../ui/Section";
import { ExportList } from "./Exports";

const BOX_FORMATS: { value: BoxFormat; label: string }[] = [
  { value: "coco", label: "COCO" },
  { value: "yolo", label: "YOLO" },
  { value: "mot", label: "MOT" },
  { value: "cvat-images", label: "CVAT XML, images" },
  { value: "cvat-video", label: "CVAT XML, video" },
  { value: "labelstudio-images", label: "Label Studio, images" },
  { value: "labelstudio-video", label: "Label Studio, video" },
];

const MASK_FORMATS: { value: MaskFormat; label: string }[] = [
  { value: "coco", label: "COCO, RLE" },
  { value: "coco-uncompressed", label: "COCO, uncompressed RLE" },
  { value: "coco-polygons", label: "COCO, polygons" },
  { value: "yolo", label: "YOLO segmentation" },
  { value: "cvat-images", label: "CVAT images, masks" },
  { value: "cvat-images-polygons", label: "CVAT images, polygons" },
  { value: "cvat-video", label: "CVAT video, masks" },
  { value: "cvat-video-polygons", label: "CVAT video, polygons" },
  { value: "png", label: "PNG, one for each mask" },
  { value: "png-voc", label: "PNG, classes and objects" },
];

const BOX_CONTENTS = [
  { label: "Signed-off boxes", options: {} },
  { label: "All, on sampled frames", options: { all: true, sampled: true } },
  { label: "All, on every frame", options: { all: true } },
];

const MASK_CONTENTS = [
  { label: "Signed-off masks", options: {} },
  { label: "All masks", options: { all: true } },
  { label: "Signed-off, with boxes", options: { boxes: true } },
  { label: "All, with boxes", options: { all: true, boxes: true } },
];

interface Props {
  what: "boxes" | "masks";
  label: string;
  about: string;
  formats: { value: string; label: string }[];
  contents: { label: string; options: object }[];
}

function ExportZip({ what, label, about, formats, contents }: Props) {
  const { id } = useProject();
  const [video, setVideo] = useState("");
  const start = useMutation({
    mutationFn: (field: (name: string) => string) =>
      api.POST(`/api/v1/projects/{id}/exports/${what}/`, {
        ...byId(id),
        body: {
          ...contents.find((each) => each.label === field("content"))!.options,
          format: field("format") as BoxFormat & MaskFormat,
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
    <Section title={`Export ${what}`} about={about}>
      <Form mutation={start} submit={`Export ${what}`} onSubmit={start.mutate}>
        <Group gap="xs" align="end">
          <NativeSelect size="xs" name="format" label="Format" data={formats} />
          <NativeSelect size="xs" name="content" label={label} data={contents.map((each) => each.label)} />
          <Input.Wrapper size="xs" label="Video">
            <VideoFilter value={Number(video) || undefined} onChange={setVideo} />
          </Input.Wrapper>
          <NumberInput name="val" label="Validation, %" {...share} />
          <NumberInput name="test" label="Test, %" {...share} />
          <Checkbox size="xs" mb={7} name="images" label="With images" defaultChecked />
        </Group>
      </Form>
      <ExportList of={[what]} />
    </Section>
  );
}

export function ExportBoxes() {
  return (
    <ExportZip
      what="boxes"
      label="Boxes"
      about="A zip of tracks and boxes. A frame is signed off once its mark and every track on it are approved. Splits never divide a track or neighbouring frames."
      formats={BOX_FORMATS}
      contents={BOX_CONTENTS}
    />
  );
}

export function ExportMasks() {
  return (
    <ExportZip
      what="masks"
      label="Masks"
      about="A zip of the frames that have masks. Every format keeps every pixel, also where masks overlap. COCO and CVAT can hold the boxes too."
      formats={MASK_FORMATS}
      contents={MASK_CONTENTS}
    />
  );
}
