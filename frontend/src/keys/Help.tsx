import { ActionIcon, Anchor, Box, Group, Kbd, Modal, Text, Title, Tooltip } from "@mantine/core";
import { IconKeyboard } from "@tabler/icons-react";
import { useState } from "react";

import { activeKeys, useKeys, type Binding } from "./useKeys";

export function Help() {
  const [groups, setGroups] = useState<{ title: string; bindings: Binding[] }[] | null>(null);
  function open() {
    const listed = activeKeys.state.map(({ title, bindings }) => ({ title, bindings: bindings() }));
    setGroups(listed.filter(({ bindings }) => bindings.length).reverse());
  }
  useKeys("Help", [{ keys: ["?"], does: "Show the keys of this screen", run: open }]);
  return (
    <>
      <Tooltip label="Keys (?)">
        <ActionIcon aria-label="Keys" onClick={open}>
          <IconKeyboard size={18} />
        </ActionIcon>
      </Tooltip>
      <Modal opened={groups !== null} onClose={() => setGroups(null)} title="Keys on this screen" size={860}>
        <Box style={{ columns: "340px", columnGap: 40 }}>
          {groups?.map(({ title, bindings }) => (
            <Box key={title} pb="md" style={{ breakInside: "avoid" }}>
              <Title order={3} mb={4}>
                {title}
              </Title>
              {bindings.map(({ keys, does }) => (
                <Group key={does} justify="space-between" wrap="nowrap" py={2}>
                  <Text size="sm">{does}</Text>
                  <Group gap={4} wrap="nowrap">
                    {keys.map((key) => (
                      <Kbd key={key} ff="text">
                        {key}
                      </Kbd>
                    ))}
                  </Group>
                </Group>
              ))}
            </Box>
          ))}
        </Box>
        <Text size="xs" c="dimmed">
          On a Mac, Ctrl is ⌘. Whatever this app does, a program can do too: see the{" "}
          <Anchor inherit href="/api/v1/docs/" target="_blank">
            API reference
          </Anchor>
          .
        </Text>
      </Modal>
    </>
  );
}
