import { Button, Group, Modal, Stack, Text, UnstyledButton } from "@mantine/core";
import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api } from "../api/client";
import { byId, paged, rowsOf } from "../api/paging";
import type { Alert, Camera } from "../api/types";
import { useKeys, type Binding } from "../keys/useKeys";
import { useRights } from "../session/session";
import { ActionButton } from "../ui/ActionButton";
import { useUrlChoice } from "../ui/address";
import { Choice } from "../ui/Choice";
import { nameOf, percent } from "../ui/format";
import { reveal } from "../ui/reveal";
import { Section } from "../ui/Section";
import { Hint, Loaded, More } from "../ui/states";
import { toTheSecond } from "./cameras";
import classes from "./cameras.module.css";
import { Shot } from "./Shot";

const SHOWN = [
  { value: "open", label: "Open" },
  { value: "all", label: "All" },
] as const;
const PAGE = 12;
const POLL_MS = 2000;
const meta = { changes: ["alerts", "camera", "cameras", "camera-queue"] };

function Facts({ alert }: { alert: Alert }) {
  const { time, ended_at, version, score, acknowledged_by, video } = alert;
  const facts = [
    toTheSecond(time),
    ended_at && `back at ${toTheSecond(ended_at)}`,
    version && `version ${version}`,
    score && `score ${percent(score)}`,
    acknowledged_by && `acknowledged by ${nameOf(acknowledged_by)}`,
    video && "sent to the queue",
  ];
  return (
    <Text size="xs" c="dimmed">
      {facts.filter(Boolean).join(" · ")}
    </Text>
  );
}

const canBeWrong = (alert: Alert) => alert.kind !== "silent" && !alert.video;

export function Alerts({ camera: { id } }: { camera: Camera }) {
  const { write } = useRights();
  const [shown, setShown] = useUrlChoice("alerts", SHOWN);
  const open = shown === "open" || undefined;
  const query = useInfiniteQuery({
    ...paged(["alerts", id, shown], (position) =>
      api.GET("/api/v1/cameras/{id}/alerts/", {
        params: { path: { id }, query: { open, limit: PAGE, ...position } },
      }),
    ),
    refetchInterval: POLL_MS,
  });
  const rows = rowsOf(query.data);
  // By id, since new alerts arrive above it. Once it has gone, the next older one takes its place.
  const [chosen, choose] = useState<number | null>(null);
  const current = chosen === null ? undefined : (rows.find((each) => each.id <= chosen) ?? rows.at(-1));
  const [enlarged, enlarge] = useState<Alert | null>(null);

  const acknowledge = useMutation({
    mutationFn: (alert: Alert) => api.POST("/api/v1/alerts/{id}/acknowledge/", byId(alert.id)),
    meta,
  });
  const wrong = useMutation({
    mutationFn: (alert: Alert) => api.POST("/api/v1/alerts/{id}/wrong/", byId(alert.id)),
    meta,
  });
  const acknowledgeAll = useMutation({
    mutationFn: () =>
      api.POST("/api/v1/cameras/{id}/acknowledge/", { ...byId(id), body: { through: rows[0]!.id } }),
    meta,
  });
  function move(key: string) {
    const next = rows[current ? rows.indexOf(current) + (key === "↓" ? 1 : -1) : 0];
    if (next) choose(next.id);
  }
  const changing: Binding[] = [
    { keys: ["A"], does: "Acknowledge", run: () => current && acknowledge.mutate(current) },
    {
      keys: ["X"],
      does: "Wrong: send to the queue",
      run: () => current && canBeWrong(current) && wrong.mutate(current),
    },
  ];
  useKeys("Alerts", [
    { keys: ["↑", "↓"], does: "Choose an alert", run: move, repeats: true },
    { keys: ["Enter"], does: "Enlarge", run: () => enlarge(current ?? null) },
    ...(write ? changing : []),
  ]);

  return (
    <Section
      title="Alerts"
      action={
        <>
          {write && open && rows.length > 1 && (
            <ActionButton mutation={acknowledgeAll}>Acknowledge all</ActionButton>
          )}
          <Choice label="Show" value={shown} options={SHOWN} onChange={setShown} />
        </>
      }
    >
      <Loaded query={query}>
        {() => (
          <Stack gap="xs" role="list" aria-label="Alerts">
            {!rows.length && <Hint>{open ? "No open alerts." : "No alerts yet."}</Hint>}
            {rows.map((alert) => (
              <div
                key={alert.id}
                ref={alert.id === current?.id ? reveal : undefined}
                role="listitem"
                className={classes.alert}
                aria-current={alert.id === current?.id}
              >
                <UnstyledButton aria-label={`Enlarge ${alert.title}`} onClick={() => enlarge(alert)}>
                  <Shot frame={alert.frame && { ...alert.frame, boxes: [] }} marked={alert.box} />
                </UnstyledButton>
                <Stack gap={2}>
                  <Text size="sm" fw={600} title={alert.title} truncate>
                    {alert.title}
                  </Text>
                  <Facts alert={alert} />
                  <Group gap={6} mt={2}>
                    {write && !alert.acknowledged_at && (
                      <Button size="compact-xs" variant="default" onClick={() => acknowledge.mutate(alert)}>
                        Acknowledge
                      </Button>
                    )}
                    {write && canBeWrong(alert) && (
                      <Button size="compact-xs" variant="default" onClick={() => wrong.mutate(alert)}>
                        Wrong: send to the queue
                      </Button>
                    )}
                  </Group>
                </Stack>
              </div>
            ))}
          </Stack>
        )}
      </Loaded>
      <More pager={query} />
      <Modal opened={enlarged !== null} onClose={() => enlarge(null)} title={enlarged?.title} size={1100}>
        {enlarged && (
          <Stack gap="xs">
            <Shot frame={enlarged.frame} marked={enlarged.box} labelled />
            <Facts alert={enlarged} />
          </Stack>
        )}
      </Modal>
    </Section>
  );
}
