import { Button, Center, Overlay, Paper, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { IconFolderUp } from "@tabler/icons-react";
import { useRef, useState, type ChangeEvent } from "react";

import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useStore } from "../ui/store";
import { fromDrop, fromInput, type Picked } from "./picked";
import { enqueue, uploads } from "./queue";
import { UploadReport } from "./UploadTray";

/** Buttons to choose files or a folder. While they are on screen, the whole window takes a drop. */
export function UploadControls({ project }: { project: number }) {
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  // Enter and leave events come in pairs for every element that the pointer crosses.
  const [depth, setDepth] = useState(0);

  function add(picked: Picked[]) {
    if (picked.length) enqueue(project, picked);
    else notifications.show({ message: "There were no files to upload. Hidden files are skipped." });
  }
  function onChosen({ target }: ChangeEvent<HTMLInputElement>) {
    add(fromInput([...target.files!]));
    target.value = "";
  }

  useKeys("Upload", [
    { keys: ["U"], does: "Upload files", run: () => files.current!.click() },
    { keys: ["Shift+U"], does: "Upload a folder", run: () => folder.current!.click() },
  ]);
  useWindowEvent("dragenter", (event) => {
    event.preventDefault();
    if (event.dataTransfer?.types.includes("Files")) setDepth((n) => n + 1);
  });
  useWindowEvent("dragleave", () => setDepth((n) => Math.max(0, n - 1)));
  useWindowEvent("dragover", (event) => event.preventDefault());
  useWindowEvent("drop", (event) => {
    event.preventDefault();
    setDepth(0);
    if (!event.dataTransfer?.types.includes("Files")) return;
    fromDrop(event.dataTransfer).then(add, (error: Error) =>
      notifications.show({ color: "red", title: "What was dropped cannot be read", message: error.message }),
    );
  });

  return (
    <>
      <input ref={files} type="file" hidden multiple aria-label="Files to upload" onChange={onChosen} />
      <input
        ref={folder}
        type="file"
        hidden
        aria-label="Folder to upload"
        onChange={onChosen}
        {...{ webkitdirectory: "" }}
      />
      <Button
        size="xs"
        variant="default"
        leftSection={<IconFolderUp size={16} />}
        onClick={() => folder.current!.click()}
      >
        Upload folder
      </Button>
      <KeyButton shortcut="U" variant="filled" onClick={() => files.current!.click()}>
        Upload files
      </KeyButton>
      {depth > 0 && (
        <Overlay fixed backgroundOpacity={0.7} style={{ pointerEvents: "none" }}>
          <Center h="100%">
            <Text c="white" size="xl" fw={600}>
              Drop videos, pictures or a folder to upload
            </Text>
          </Center>
        </Overlay>
      )}
    </>
  );
}

export function UploadPanel() {
  if (!useStore(uploads).length) return null;
  return (
    <Paper withBorder p="sm">
      <UploadReport />
    </Paper>
  );
}
