import { Button, Code, FileButton, NativeSelect } from "@mantine/core";
import { useRef, useState } from "react";

import { useProject } from "../projects/project";
import { Section } from "../ui/Section";
import { enqueue } from "../uploads/queue";

const ENCODINGS = [
  { value: "utf-8", label: "UTF-8" },
  { value: "cp1252", label: "Windows-1252" },
  { value: "utf-16", label: "UTF-16" },
];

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
