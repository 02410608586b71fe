import { Button, Group, Modal, Stack, Text, TextInput, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconDeviceCctv } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { LinkCard, LinkCards } from "../ui/LinkCard";
import { Page } from "../ui/Page";
import { Empty, Hint, Loaded } from "../ui/states";
import { camerasQuery } from "./cameras";
import { QueueLink } from "./QueueStep";
import { Command } from "./Setup";
import { Shot } from "./Shot";
import { StateBadge } from "./State";

const POLL_MS = 3000;

function NewCamera() {
  const { id } = useProject();
  const create = useMutation({
    mutationFn: (name: string) =>
      body(api.POST("/api/v1/projects/{id}/cameras/", { ...byId(id), body: { name } })),
    meta: { inline: true, changes: ["cameras"] },
  });
  return create.data ? (
    <Stack gap="sm" align="stretch">
      <Command token={create.data.token} />
      <Group>
        <Button component={Link} to={String(create.data.id)}>
          Open the camera
        </Button>
      </Group>
    </Stack>
  ) : (
    <Form mutation={create} submit="Create camera" onSubmit={(field) => create.mutate(field("name"))}>
      <TextInput name="name" label="Name" placeholder="Line 1, after the capper" required data-autofocus />
    </Form>
  );
}

export function CamerasPage() {
  const { own } = useRights();
  const cameras = useQuery({ ...camerasQuery(useProject().id), refetchInterval: POLL_MS });
  const [creating, { open, close }] = useDisclosure();
  useKeys("Cameras", own ? [{ keys: ["N"], does: "New camera", run: open }] : []);
  return (
    <Page headed title="Cameras">
      <Group gap="xs">
        <Title order={1} mr="auto">
          Cameras
        </Title>
        <QueueLink />
        {own && (
          <KeyButton shortcut="N" variant="filled" onClick={open}>
            New camera
          </KeyButton>
        )}
      </Group>
      <Loaded query={cameras}>
        {(rows) =>
          rows.length ? (
            <LinkCards>
              {rows.map((camera) => (
                <LinkCard key={camera.id} to={String(camera.id)}>
                  <Shot frame={camera.latest} />
                  <Stack gap={2} p="sm">
                    <Group justify="space-between" wrap="nowrap">
                      <Text fw={600} truncate>
                        {camera.name}
                      </Text>
                      <StateBadge camera={camera} />
                    </Group>
                    <Hint>{count(camera.open_alerts, "open alert")}</Hint>
                  </Stack>
                </LinkCard>
              ))}
            </LinkCards>
          ) : (
            <Empty icon={IconDeviceCctv} title="No cameras yet">
              {own ? "Add one" : "An owner can add one"} and run its command on a computer that can reach the
              camera. Objects are then counted, and your rules raise alerts.
            </Empty>
          )
        }
      </Loaded>
      <Modal opened={creating} onClose={close} title="New camera" size="xl">
        <NewCamera />
      </Modal>
    </Page>
  );
}
