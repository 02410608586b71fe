import { Button, Group, Popover, Stack, Text } from "@mantine/core";
import { IconCloudOff } from "@tabler/icons-react";

import { count } from "../ui/format";
import { useOutbox } from "./OutboxProvider";

/** Silent while answers get through; otherwise says how many are waiting, and why. */
export function UnsentAnswers() {
  const outbox = useOutbox();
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
          {count(waiting, "answer")} not saved yet
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          {outage && (
            <Text size="sm">
              {outage.message} Your answers are kept in this browser, even if you close it, and are sent as
              soon as the server is back.
            </Text>
          )}
          {refused[0] && (
            <>
              <Text size="sm">
                The server refused {count(refused.length, "answer")}: {refused[0].refusal}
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
