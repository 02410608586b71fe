import { Button, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { createContext, use, useEffect, useState, type ReactNode } from "react";

import { MaskOutbox } from "../masks/outbox";
import { EditOutbox, type Edit } from "../tracks/outbox";
import { count } from "../ui/format";
import { useStore } from "../ui/store";
import { Outbox, type Unsent } from "./outbox";

const OutboxContext = createContext<{ answers: Outbox; edits: EditOutbox; masks: MaskOutbox } | null>(null);

function offerOverwrite(title: string, noun: string, overwrite: () => void) {
  const id = notifications.show({
    color: "yellow",
    autoClose: false,
    title,
    message: (
      <>
        <Text size="sm">That {noun} was kept, and is the one shown.</Text>
        <Button
          size="compact-xs"
          variant="default"
          mt={6}
          onClick={() => {
            overwrite();
            notifications.hide(id);
          }}
        >
          Use mine instead
        </Button>
      </>
    ),
  });
}

function answersOverruled(outbox: Outbox, lost: Unsent[]) {
  const title = `${count(lost.length, "clip")} had been answered differently meanwhile`;
  offerOverwrite(title, "answer", () => outbox.add(lost));
}

function editsOverruled(outbox: EditOutbox, lost: Edit[]) {
  const title = `${count(lost.length, "key" in lost[0]! ? "track" : "frame")} had been changed meanwhile`;
  offerOverwrite(title, "change", () => outbox.add(lost));
}

export function OutboxProvider(props: { user: number; organization: number; children: ReactNode }) {
  const [outboxes] = useState(() => ({
    answers: new Outbox(props.user, props.organization, answersOverruled),
    edits: new EditOutbox(props.user, props.organization, editsOverruled),
    masks: new MaskOutbox(props.user, props.organization, (overwrite) =>
      offerOverwrite("A mask had been changed meanwhile", "change", overwrite),
    ),
  }));
  useEffect(() => outboxes.answers.start(), [outboxes]);
  useEffect(() => outboxes.edits.start(), [outboxes]);
  useEffect(() => outboxes.masks.start(), [outboxes]);
  return <OutboxContext value={outboxes}>{props.children}</OutboxContext>;
}

/** The outbox of answers, rendering the caller again whenever it changes. */
export function useOutbox(): Outbox {
  const { answers } = use(OutboxContext)!;
  useStore(answers);
  return answers;
}

/** The same for edits to tracks and frames. */
export function useEditOutbox(): EditOutbox {
  const { edits } = use(OutboxContext)!;
  useStore(edits);
  return edits;
}

export function useMaskOutbox(): MaskOutbox {
  const { masks } = use(OutboxContext)!;
  useStore(masks);
  return masks;
}
