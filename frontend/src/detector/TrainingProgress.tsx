import { Group, Progress, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { DetectorVersion, Job } from "../api/types";
import { useRights } from "../session/session";
import { ActionButton } from "../ui/ActionButton";
import { percent } from "../ui/format";

function stageOf({ status, progress }: Job): string {
  if (status === "queued") return "waits for a worker";
  return progress ? `is training, ${percent(progress)}` : "is starting. The first one downloads its backbone";
}

export function TrainingProgress({ version: { number, job } }: { version: DetectorVersion }) {
  const { write } = useRights();
  const cancel = useMutation({
    mutationFn: () => api.POST("/api/v1/jobs/{id}/cancel/", byId(job!.id)),
    meta: { changes: ["project", "versions"] },
  });
  if (!job) return null;
  return (
    <Group gap="sm">
      <Progress size="sm" w={200} value={100 * job.progress} animated aria-label="Training" />
      <Text size="sm">
        Version {number} {stageOf(job)}.
      </Text>
      {write && (
        <ActionButton mutation={cancel} size="compact-xs">
          Cancel
        </ActionButton>
      )}
    </Group>
  );
}
