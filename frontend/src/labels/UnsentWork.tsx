import { Button, Group, Popover, Stack, Text } from "@mantine/core";
import { IconCloudOff } from "@tabler/icons-react";

import type { DurableOutbox, Refusable } from "../api/durable";
import { count } from "../ui/format";
import { useEditOutbox, useMaskOutbox, useOutbox } from "./OutboxProvider";

type AnyOutbox = Pick<DurableOutbox<Refusable>, "state" | "refused" | "retry" | "discardRefused">;

/** Silent while work gets through; otherwise says how much is waiting, and why. */
function Waiting({ outbox, noun }: { outbox: AnyOutbox; noun: string }) {
  const { unsent, outage } = outbox.state;
  const refused = outbox.refused();
  const waiting = outage ? unsent.size : refused.length;
  if (!waiting) return null;
  return (
    <Popover width={320} shadow="md" position="bottom-end">
      <Popover.Target>
        <Button
          size="compact-sm"
          variant="light"
          color="orange"
          leftSection={<IconCloudOff size={16} />}
          aria-live="polite"
        >
          {count(waiting, noun)} not saved yet
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          {outage && (
            <Text size="sm">
              {outage.message} Your {noun}s are kept in this browser, even if you close it, and are sent as
              soon as the server is back.
            </Text>
          )}
          {refused[0] && (
            <>
              <Text size="sm">
                The server refused {count(refused.length, noun)}: {refused[0].refusal}
              </Text>
              <Group gap="xs">
                <Button size="xs" variant="default" onClick={() => outbox.retry()}>
                  Try again
                </Button>
                <Button size="xs" variant="subtle" color="red" onClick={() => outbox.discardRefused()}>
                  Discard
                </Button>
              </Group>
            </>
          )}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

export function UnsentWork() {
  return (
    <>
      <Waiting outbox={useOutbox()} noun="answer" />
      <Waiting outbox={useEditOutbox()} noun="edit" />
      <Waiting outbox={useMaskOutbox()} noun="mask" />
    </>
  );
}
