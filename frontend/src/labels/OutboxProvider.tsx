import { Button, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { createContext, use, useEffect, useState, type ReactNode } from "react";

import { count } from "../ui/format";
import { useStore } from "../ui/store";
import { Outbox, type Unsent } from "./outbox";

const OutboxContext = createContext<Outbox | null>(null);

function offerOverwrite(outbox: Outbox, lost: Unsent[]) {
  const id = notifications.show({
    color: "yellow",
    autoClose: false,
    title: `${count(lost.length, "clip")} had been answered differently meanwhile`,
    message: (
      <>
        <Text size="sm">That answer was kept, and is the one shown.</Text>
        <Button
          size="compact-xs"
          variant="default"
          mt={6}
          onClick={() => {
            outbox.add(lost);
            notifications.hide(id);
          }}
        >
          Use mine instead
        </Button>
      </>
    ),
  });
}

export function OutboxProvider(props: { user: number; organization: number; children: ReactNode }) {
  const [outbox] = useState(() => new Outbox(props.user, props.organization, offerOverwrite));
  useEffect(() => outbox.start(), [outbox]);
  return <OutboxContext value={outbox}>{props.children}</OutboxContext>;
}

/** The outbox, rendering the caller again whenever it changes. */
export function useOutbox(): Outbox {
  const outbox = use(OutboxContext)!;
  useStore(outbox);
  return outbox;
}
