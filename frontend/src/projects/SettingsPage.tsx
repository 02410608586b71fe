import { Button, Switch, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api } from "../api/client";
import { byId } from "../api/paging";
import { useRights } from "../session/session";
import { offerUndo } from "../ui/offerUndo";
import { Page } from "../ui/Page";
import { Rename } from "../ui/Rename";
import { Section } from "../ui/Section";
import { EncoderSettings, ImportEmbeddings } from "./EncoderSettings";
import { JobList } from "./Jobs";
import { useChangeProject, useProject, useRestoreProject } from "./project";

export function SettingsPage() {
  const project = useProject();
  const { id, name } = project;
  const { write, own } = useRights();
  const navigate = useNavigate();
  const change = useChangeProject();
  const restore = useRestoreProject();
  const remove = useMutation({
    mutationFn: () => api.DELETE("/api/v1/projects/{id}/", byId(id)),
    onSuccess: () => {
      offerUndo(`Deleted ${name}.`, () => restore.mutate(id));
      return navigate("/");
    },
  });
  return (
    <Page title={`Settings · ${name}`} width={960}>
      {own ? (
        <Rename
          title="Project name"
          name={name}
          save={(name) => api.PATCH("/api/v1/projects/{id}/", { ...byId(id), body: { name } })}
          changes={["project"]}
        />
      ) : (
        <Text size="sm" c="dimmed">
          Only an owner can change a project’s settings.
        </Text>
      )}
      <Section
        title="Sign-off"
        about="A version learns only from labels that a second member has approved. A solo project drops that rule; its versions and the audit log record it."
      >
        <Switch
          label="Solo: deploy with no sign-off"
          checked={project.solo}
          disabled={!own}
          onChange={(event) => change.mutate({ solo: event.target.checked })}
        />
      </Section>
      <EncoderSettings />
      {write && <ImportEmbeddings />}
      <Section title="Failed jobs" about="The latest ones, with their causes.">
        <JobList project={project} status={["failed"]} />
      </Section>
      {own && (
        <Section
          title="Delete"
          about="Clients stop getting scores at once. For a week the project can be restored; then its videos, labels and versions are erased."
          action={
            <Button
              size="xs"
              variant="light"
              color="red"
              loading={remove.isPending}
              onClick={() => remove.mutate()}
            >
              Delete project
            </Button>
          }
        />
      )}
    </Page>
  );
}
