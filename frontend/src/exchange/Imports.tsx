import { Button, Code, FileButton, Group, Input, NativeSelect, TextInput } from "@mantine/core";
import { useRef, useState } from "react";

import type { ImportOptions } from "../api/types";
import { useProject } from "../projects/project";
import { VideoFilter } from "../review/VideoFilter";
import { Section } from "../ui/Section";
import { enqueue } from "../uploads/queue";

export const ENCODINGS = [
  { value: "utf-8", label: "UTF-8" },
  { value: "cp1252", label: "Windows-1252" },
  { value: "utf-16", label: "UTF-16" },
];

const BOX_FORMATS = [
  { value: "", label: "Tell from the file" },
  { value: "coco", label: "COCO" },
  { value: "yolo", label: "YOLO" },
  { value: "mot", label: "MOT" },
  { value: "cvat", label: "CVAT XML" },
  { value: "labelstudio", label: "Label Studio" },
  { value: "png", label: "PNG masks" },
  { value: "png-binary", label: "PNG, black and white" },
  { value: "png-classes", label: "PNG, a value for each class" },
  { value: "png-instances", label: "PNG, a value for each object" },
];

const FIRST_FRAMES = [{ value: "", label: "Tell from the file" }, "0", "1"];

function ChooseFile({ accept, onChosen }: { accept: string; onChosen: (file: File) => void }) {
  // Without a reset, the same file could not be chosen again after it was corrected.
  const reset = useRef<() => void>(null);
  return (
    <FileButton
      accept={accept}
      resetRef={reset}
      onChange={(file) => {
        if (file) onChosen(file);
        reset.current?.();
      }}
    >
      {(props) => (
        <Button {...props} size="xs" variant="default">
          Choose a file
        </Button>
      )}
    </FileButton>
  );
}

export function ImportLabels() {
  const { id } = useProject();
  const [encoding, setEncoding] = useState("utf-8");
  return (
    <Section
      title="Import labels"
      about="A CSV file like this one, or an export. A new name makes a concept. You become the labels’ author, so they need another member’s sign-off."
      action={
        <>
          <NativeSelect
            size="xs"
            aria-label="Text encoding"
            data={ENCODINGS}
            value={encoding}
            onChange={(event) => setEncoding(event.target.value)}
          />
          <ChooseFile
            accept=".csv,.tsv,.txt"
            onChosen={(file) => enqueue(id, [{ name: file.name, file }], "annotations", { encoding })}
          />
        </>
      }
    >
      <Code block>{"concept,answer,video,start_s\nAerial,yes,day 1/harbour.mp4,12.5"}</Code>
    </Section>
  );
}

export function ImportBoxes() {
  const { id } = useProject();
  const [chosen, setChosen] = useState({ format: "", first: "", video: "", name: "", encoding: "utf-8" });
  const field = (name: keyof typeof chosen) => ({
    size: "xs",
    value: chosen[name],
    onChange: ({ target }: { target: { value: string } }) => setChosen({ ...chosen, [name]: target.value }),
  });
  const options: ImportOptions = {
    format: (chosen.format || null) as ImportOptions["format"],
    first_frame: chosen.first ? Number(chosen.first) : null,
    video: Number(chosen.video) || null,
    object_class: chosen.name.trim() || null,
    encoding: chosen.encoding,
  };
  return (
    <Section
      title="Import boxes and masks"
      about="COCO, YOLO, MOT, CVAT XML, Label Studio JSON or PNG masks: one file, or a zip of a folder. Upload its videos first; pictures in the zip are added as stills. Classes are made as needed, and whatever is skipped is named."
      action={
        <ChooseFile
          accept=".zip,.json,.xml,.txt,.png"
          onChosen={(file) => enqueue(id, [{ name: file.name, file }], "annotations", options)}
        />
      }
    >
      <Group gap="xs" align="end">
        <NativeSelect label="Format" data={BOX_FORMATS} {...field("format")} />
        <Input.Wrapper size="xs" label="Onto this video">
          <VideoFilter
            value={options.video ?? undefined}
            onChange={(video) => setChosen({ ...chosen, video })}
          />
        </Input.Wrapper>
        <TextInput
          label="Class, if unnamed"
          placeholder="object"
          w={130}
          maxLength={200}
          {...field("name")}
        />
        <NativeSelect label="Names count frames from" data={FIRST_FRAMES} {...field("first")} />
        <NativeSelect label="Encoding" data={ENCODINGS} {...field("encoding")} />
      </Group>
    </Section>
  );
}

export function ImportEmbeddings() {
  const { id, encoder } = useProject();
  return (
    <Section
      title="Import embeddings"
      about={`If your catalog is already embedded with ${encoder}, import a NumPy (.npz) or Parquet file instead of embedding it again. It has one row a clip: video, start_s, end_s and embedding.`}
      action={
        <ChooseFile
          accept=".npz,.parquet"
          onChosen={(file) => enqueue(id, [{ name: file.name, file }], "embeddings")}
        />
      }
    />
  );
}
