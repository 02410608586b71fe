import { Badge, Button, Group, Text, type ButtonProps, VisuallyHidden } from "@mantine/core";
import { IconInbox } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link, useNavigate } from "react-router";

import { queryClient } from "../api/cache";
import { api } from "../api/client";
import { byId } from "../api/paging";
import type { KeptFrame } from "../api/types";
import clips from "../clips/clips.module.css";
import frames from "../frames/frames.module.css";
import { editorLink } from "../frames/samples";
import { useGridCursor } from "../frames/useGridCursor";
import { KeyButton } from "../keys/KeyButton";
import { useKeys, type Binding } from "../keys/useKeys";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { count } from "../ui/format";
import { offerUndo } from "../ui/offerUndo";
import { Page } from "../ui/Page";
import { Empty, Hint, Loaded } from "../ui/states";
import { queueQuery, toTheSecond } from "./cameras";
import { WALK } from "./queueWalk";
import { Shot } from "./Shot";

const POLL_MS = 5000;
const REASONS: Record<KeptFrame["reason"], string> = {
  novel: "Never seen the like",
  unsure: "Unsure",
  wrong_alert: "Wrong alert",
  by_hand: "Kept by hand",
};
const meta = { changes: ["camera-queue", "project", "videos"] };

export function QueueLink(props: ButtonProps) {
  const { id } = useProject();
  const waiting = useQuery({ ...queueQuery(id), refetchInterval: 2 * POLL_MS }).data?.length;
  if (!waiting) return null;
  return (
    <Button
      component={Link}
      to={`/projects/${id}/frames/queue`}
      size="xs"
      variant="light"
      flex="none"
      {...props}
    >
      {count(waiting, "frame")} to label
    </Button>
  );
}

function Cards({ rows }: { rows: KeptFrame[] }) {
  const project = useProject();
  const { write } = useRights();
  const navigate = useNavigate();
  const { grid, current, moving, cardProps } = useGridCursor(rows);
  const linkTo = ({ video }: KeptFrame) => editorLink(project.id, { video, step: "queue" });
  const restore = useMutation({
    mutationFn: (video: number) => api.POST("/api/v1/videos/{id}/restore/", byId(video)),
    meta,
  });
  const dismiss = useMutation({
    mutationFn: (video: number) => api.DELETE("/api/v1/videos/{id}/", byId(video)),
    onSuccess: (_, video) => offerUndo("Dismissed the frame.", () => restore.mutate(video)),
    meta,
  });
  const label = () => void navigate(linkTo(current));
  const changing: Binding[] = [
    { keys: ["Delete", "Backspace"], does: "Dismiss", run: () => dismiss.mutate(current.video) },
  ];
  useKeys("Queue", [
    moving,
    { keys: ["Enter"], does: "Open in the editor", run: label },
    ...(write ? changing : []),
  ]);
  return (
    <>
      <Group justify="space-between" wrap="nowrap">
        <Hint>
          {count(rows.length, "frame")} from the cameras, most urgent first. Each leaves once it is marked as
          complete or empty. In the editor, D and F walk the queue.
        </Hint>
        <KeyButton shortcut="Enter" variant="filled" flex="none" onClick={label}>
          Open in the editor
        </KeyButton>
      </Group>
      <div ref={grid} className={frames.grid} role="list" aria-label="Queue">
        {rows.map((row, at) => (
          <div key={row.video} {...cardProps(at)}>
            <Link to={linkTo(row)} style={{ display: "block", position: "relative" }}>
              <VisuallyHidden>{`Open ${row.name}`}</VisuallyHidden>
              <Shot frame={row} />
              <div className={clips.marks}>
                <Badge variant="filled" color={row.reason === "novel" ? "indigo.8" : "gray.7"}>
                  {REASONS[row.reason]}
                </Badge>
              </div>
            </Link>
            <Group gap={4} pl={8} p={4} wrap="nowrap" justify="space-between">
              <Text size="xs" c="dimmed" title={row.name} truncate>
                {row.name.slice(0, row.name.lastIndexOf("/"))} ·{" "}
                {row.captured_at && toTheSecond(row.captured_at)}
              </Text>
              {write && (
                <Button
                  size="compact-xs"
                  variant="subtle"
                  flex="none"
                  tabIndex={-1}
                  onClick={() => dismiss.mutate(row.video)}
                >
                  Dismiss
                </Button>
              )}
            </Group>
          </div>
        ))}
      </div>
    </>
  );
}

export function QueueStep() {
  const queue = useQuery({ ...queueQuery(useProject().id), refetchInterval: POLL_MS });
  useEffect(() => queryClient.removeQueries({ queryKey: [WALK] }), []);
  return (
    <Page title="Queue">
      <Loaded query={queue}>
        {(rows) =>
          rows.length ? (
            <Cards rows={rows} />
          ) : (
            <Empty icon={IconInbox} title="Nothing waits for labels">
              Frames that the detector is unsure of, or has never seen the like of, come here from the
              cameras. You can also keep any frame on a camera’s page.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
