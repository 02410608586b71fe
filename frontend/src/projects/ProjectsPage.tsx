import { Badge, Group, Modal, Stack, Text, TextInput, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconFolder } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, body } from "../api/client";
import type { Project } from "../api/types";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useRights } from "../session/session";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { LinkCard, LinkCards } from "../ui/LinkCard";
import { Page } from "../ui/Page";
import { Restorable } from "../ui/Restorable";
import { Empty, Hint, Loaded } from "../ui/states";
import { Poster } from "../videos/Poster";
import { projectsQuery, useRestoreProject } from "./project";

function ProjectCard({ project }: { project: Project }) {
  const { id } = project;
  const newest = useQuery({
    queryKey: ["cover", id],
    queryFn: () =>
      body(
        api.GET("/api/v1/projects/{id}/videos/", {
          params: { path: { id }, query: { status: "ready", limit: 1 } },
        }),
      ),
    enabled: project.clip_count > 0,
  });
  return (
    <LinkCard to={`/projects/${id}`}>
      <Poster url={newest.data?.results[0]?.thumbnail_url} />
      <Stack gap={2} p="sm">
        <Group justify="space-between" wrap="nowrap">
          <Text fw={600} truncate>
            {project.name}
          </Text>
          {project.solo && (
            <Badge color="gray" flex="none">
              Solo
            </Badge>
          )}
        </Group>
        <Hint>
          {count(project.video_count, "video")} · {count(project.clip_count, "clip")}
        </Hint>
      </Stack>
    </LinkCard>
  );
}

function DeletedProjects() {
  const deleted = useQuery(projectsQuery(true)).data;
  const restore = useRestoreProject();
  return (
    <Restorable
      title="Deleted projects"
      about="A deleted project can be restored for a week."
      rows={deleted}
      onRestore={restore.mutate}
    />
  );
}

export function ProjectsPage() {
  const { write, own } = useRights();
  const navigate = useNavigate();
  const projects = useQuery(projectsQuery());
  const [creating, { open, close }] = useDisclosure();
  const create = useMutation({
    mutationFn: (name: string) => body(api.POST("/api/v1/projects/", { body: { name } })),
    onSuccess: ({ id }) => navigate(`/projects/${id}/videos`),
    meta: { inline: true },
  });
  useKeys("Projects", write ? [{ keys: ["N"], does: "New project", run: open }] : []);
  return (
    <Page headed title="Projects" width={1200}>
      <Group justify="space-between">
        <Title order={1}>Projects</Title>
        {write && (
          <KeyButton shortcut="N" variant="filled" onClick={open}>
            New project
          </KeyButton>
        )}
      </Group>
      <Loaded query={projects}>
        {(rows) =>
          rows.length ? (
            <LinkCards>
              {rows.map((project) => (
                <ProjectCard key={project.id} project={project} />
              ))}
            </LinkCards>
          ) : (
            <Empty icon={IconFolder} title="No projects yet">
              A project holds videos and the concepts that you look for in them.{" "}
              {write ? "Press N to make one." : "Ask an owner to add you to one."}
            </Empty>
          )
        }
      </Loaded>
      {own && <DeletedProjects />}
      <Modal opened={creating} onClose={close} title="New project">
        <Form mutation={create} submit="Create project" onSubmit={(field) => create.mutate(field("name"))}>
          <TextInput name="name" label="Name" required data-autofocus />
        </Form>
      </Modal>
    </Page>
  );
}
