import { Button, Loader, Popover, Progress, Table } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Job, Project } from "../api/types";
import { count } from "../ui/format";
import { Loaded } from "../ui/states";

const SHOWN = 12;

export function JobList({ project, status }: { project: Project; status: Job["status"][] }) {
  const jobs = useQuery({
    queryKey: ["jobs", project.id, status],
    queryFn: () =>
      body(
        api.GET("/api/v1/projects/{id}/jobs/", {
          params: { path: { id: project.id }, query: { status, limit: SHOWN } },
        }),
      ),
  });
  const cancel = useMutation({
    mutationFn: (id: number) => api.POST("/api/v1/jobs/{id}/cancel/", byId(id)),
    meta: { changes: ["project", "jobs"] },
  });
  return (
    <Loaded query={jobs}>
      {({ results }) => (
        <Table>
          {!results.length && <Table.Caption ta="left">None.</Table.Caption>}
          <Table.Tbody>
            {results.map((job) => (
              <Table.Tr key={job.id}>
                <Table.Td w={170}>{job.kind.replaceAll("_", " ")}</Table.Td>
                <Table.Td c="dimmed">
                  {job.status === "running" ? (
                    <Progress size="sm" value={100 * job.progress} animated aria-label="Progress" />
                  ) : (
                    job.error || job.status
                  )}
                </Table.Td>
                <Table.Td w={70}>
                  {job.cancellable && !job.ended_at && project.role !== "viewer" && (
                    <Button
                      size="compact-xs"
                      variant="subtle"
                      color="red"
                      onClick={() => cancel.mutate(job.id)}
                    >
                      Cancel
                    </Button>
                  )}
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      )}
    </Loaded>
  );
}

export function Jobs({ project }: { project: Project }) {
  return (
    <Popover width={400} shadow="md" position="bottom-end" trapFocus returnFocus>
      <Popover.Target>
        <Button
          size="compact-sm"
          variant="subtle"
          color="gray"
          leftSection={<Loader size={12} color="gray" />}
        >
          {count(project.pending_jobs, "job")}
        </Button>
      </Popover.Target>
      <Popover.Dropdown p="xs">
        <JobList project={project} status={["running", "queued"]} />
      </Popover.Dropdown>
    </Popover>
  );
}
