import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { api, problemOf } from "../api/client";
import { byId } from "../api/paging";
import { useConcept } from "../concepts/concept";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { count } from "../ui/format";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Failure, Loaded } from "../ui/states";
import { ClientRecipe } from "./ClientRecipe";
import { Scores } from "./Scores";
import { Unsigned, type Blockage } from "./Unsigned";
import { useVersions } from "./versions";
import { VersionTable } from "./VersionTable";

export function DeployStep() {
  const { solo } = useProject();
  const { id, name, counts } = useConcept();
  const { write } = useRights();
  const versions = useVersions(id);
  const deploy = useMutation({
    mutationFn: (signed_only: boolean) =>
      api.POST("/api/v1/concepts/{id}/deploy/", { ...byId(id), body: { signed_only } }),
    meta: { inline: true, changes: ["versions", "project"] },
  });
  const blockage = problemOf<Blockage>(deploy.error, "unsigned_labels");
  const live = versions.data?.find((version) => version.live);
  const busy = deploy.isPending || versions.data?.some((version) => version.going_live);
  const labels = solo
    ? `This project is solo, so it learns from all ${count(counts.approved + counts.unsigned, "label")} with no sign-off.`
    : `It learns from labels that a second member has approved: ${counts.approved} now, with ${counts.unsigned} unsigned.`;

  return (
    <Page title={`Deploy · ${name}`}>
      <Section
        title={live ? `Version ${live.number} is live` : "Not deployed yet"}
        about={`Deploying trains a new version, scores every clip and then serves those scores. Videos uploaded later are scored too. ${labels}`}
        action={
          write && (
            <Button loading={busy} onClick={() => deploy.mutate(false)}>
              Deploy
            </Button>
          )
        }
      >
        {blockage ? (
          <Unsigned blockage={blockage} deploy={deploy.mutate} />
        ) : (
          <Failure error={deploy.error} />
        )}
        <Loaded query={versions}>{(rows) => rows.length > 0 && <VersionTable versions={rows} />}</Loaded>
      </Section>
      {live && <ClientRecipe />}
      {live && <Scores version={live} />}
    </Page>
  );
}
