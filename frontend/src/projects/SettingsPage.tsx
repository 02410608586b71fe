import { Switch } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api } from "../api/client";
import { byId } from "../api/paging";
import { useRights } from "../session/session";
import { ActionButton } from "../ui/ActionButton";
import { offerUndo } from "../ui/offerUndo";
import { Rename } from "../ui/Rename";
import { Section } from "../ui/Section";
import { EncoderSettings } from "./EncoderSettings";
import { JobList } from "./Jobs";
import { useChangeProject, useProject, useRestoreProject } from "./project";
import { Retraining } from "./Retraining";

export function SettingsPage() {
  const project = useProject();
  const { id, name } = project;
  const { own } = useRights();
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
    <>
      {own && (
        <Rename
          title="Project name"
          name={name}
          save={(name) => api.PATCH("/api/v1/projects/{id}/", { ...byId(id), body: { name } })}
          changes={["project"]}
        />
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
      {own && <Retraining />}
      <EncoderSettings />
      <Section title="Failed jobs" about="The latest ones, with their causes.">
        <JobList project={project} status={["failed"]} />
      </Section>
      {own && (
        <Section
          title="Delete"
          about="Clients stop getting scores at once. For a week the project can be restored; then its videos, labels and versions are erased."
          action={
            <ActionButton mutation={remove} variant="light" color="red">
              Delete project
            </ActionButton>
          }
        />
      )}
    </>
  );
}
