import { Anchor, Group, Stack, Title } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { IconDeviceCctv } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { Camera, CameraFrame } from "../api/types";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { useIdParam } from "../ui/address";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Empty, Failure, Hint, Loaded } from "../ui/states";
import { Alerts } from "./Alerts";
import { cameraQuery, rulesQuery, toTheSecond } from "./cameras";
import classes from "./cameras.module.css";
import { Counts } from "./Counts";
import { QueueLink } from "./QueueStep";
import { Rules } from "./Rules";
import { Setup } from "./Setup";
import { Shot } from "./Shot";
import { StateBadge, Troubles } from "./State";

function Keep({ camera, frame }: { camera: number; frame: CameraFrame }) {
  const keep = useMutation({
    mutationFn: () => api.POST("/api/v1/cameras/{id}/keep/", { ...byId(camera), body: { frame: frame.id } }),
    onSuccess: () => notifications.show({ message: "The frame is in the queue.", autoClose: 1500 }),
    meta: { changes: ["camera-queue", "project", "videos"] },
  });
  useKeys("Camera", [{ keys: ["K"], does: "Keep this frame to label it", run: () => keep.mutate() }]);
  return (
    <KeyButton shortcut="K" onClick={() => keep.mutate()}>
      Keep this frame
    </KeyButton>
  );
}

function Picture({ camera }: { camera: Camera }) {
  const { write } = useRights();
  const zones = useQuery(rulesQuery(camera.id)).data?.flatMap(({ zone }) => (zone ? [zone] : []));
  const { latest, interval_s, lag_s, received, dropped, late, skipped } = camera;
  const losses = { "dropped by the camera": dropped, "out of order": late, "skipped by the server": skipped };
  const facts = [
    `A frame every ${interval_s.toFixed(2)} s`,
    `lag ${lag_s.toFixed(1)} s`,
    `${received.toLocaleString()} received`,
    ...Object.entries(losses).flatMap(([how, frames]) => (frames ? `${frames.toLocaleString()} ${how}` : [])),
  ];
  const detector = latest?.version ? `Detector version ${latest.version}` : "No detector";
  return (
    <Section
      title="Latest frame"
      about={latest && `${toTheSecond(latest.captured_at)} · ${detector}`}
      action={write && latest && <Keep camera={camera.id} frame={latest} />}
    >
      {camera.state === "new" ? (
        <Empty icon={IconDeviceCctv} title="No frame has come yet">
          Run the camera’s command on a computer that can reach it. An owner finds it under Set-up.
        </Empty>
      ) : (
        <>
          <Shot frame={latest} zones={zones} labelled />
          <Hint>{facts.join(" · ")}</Hint>
        </>
      )}
      {latest && !latest.version && (
        <Hint>
          Nothing is counted yet. Keep some varied frames, label them from the queue and{" "}
          <Anchor component={Link} to="../frames/detector" inherit>
            deploy a detector
          </Anchor>
          .
        </Hint>
      )}
    </Section>
  );
}

export function CameraPage() {
  const { own } = useRights();
  const project = useProject();
  const query = useQuery(cameraQuery(useIdParam("camera")));
  return (
    <Page headed title={query.data?.name ?? "Camera"} width={1600}>
      <Loaded query={query}>
        {(camera) =>
          camera.project === project.id ? (
            <>
              <Group gap="xs" wrap="nowrap">
                <Title order={1} lineClamp={1}>
                  {camera.name}
                </Title>
                <StateBadge camera={camera} />
                <QueueLink ml="auto" />
              </Group>
              {/* An old picture must not pass for a live one. */}
              <Failure error={query.error} />
              <Troubles camera={camera} />
              <div key={camera.id} className={classes.columns}>
                <Stack gap="sm">
                  <Picture camera={camera} />
                  <Counts camera={camera} />
                  {own && <Setup camera={camera} />}
                </Stack>
                <Stack gap="sm">
                  <Rules camera={camera} />
                  <Alerts camera={camera} />
                </Stack>
              </div>
            </>
          ) : (
            <Failure error={new Error("This project has no such camera.")} />
          )
        }
      </Loaded>
    </Page>
  );
}
