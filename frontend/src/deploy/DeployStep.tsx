import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { refresh } from "../api/cache";
import { api, body, problemOf } from "../api/client";
import { byId } from "../api/paging";
import { useConcept } from "../concepts/concept";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { count } from "../ui/format";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Failure, Loaded } from "../ui/states";
import { useVersions } from "../versions/versions";
import { VersionTable } from "../versions/VersionTable";
import { ClientRecipe } from "./ClientRecipe";
import { RollBack } from "./RollBack";
import { Scores } from "./Scores";
import { Unsigned, type Blockage } from "./Unsigned";

export function DeployStep() {
  const { solo } = useProject();
  const { id, name, counts } = useConcept();
  const { write } = useRights();
  const versions = useVersions(id);
  const navigate = useNavigate();
  const train = useMutation({
    mutationFn: ({ deploy, signed_only }: { deploy: boolean; signed_only?: boolean }) =>
      body(
        api.POST(`/api/v1/concepts/{id}/${deploy ? "deploy" : "versions"}/`, {
          ...byId(id),
          body: { signed_only },
        }),
      ),
    onSuccess: async ({ number }, { deploy }) => {
      await refresh("versions");
      if (!deploy) await navigate(String(number));
    },
    meta: { inline: true, changes: ["project"] },
  });
  const deploying = train.variables?.deploy ?? true;
  const blockage = problemOf<Blockage>(train.error, "unsigned_labels");
  const live = versions.data?.find((version) => version.live);
  const busy = (train.isPending && deploying) || versions.data?.some((version) => version.going_live);
  const labels = solo
    ? `This project is solo, so it learns from all ${count(counts.approved + counts.unsigned, "label")} with no sign-off.`
    : `It learns from labels that a second member has approved, except audit answers. ${counts.approved} are approved and ${counts.unsigned} unsigned.`;

  return (
    <Page title={`Deploy · ${name}`}>
      <Section
        title={live ? `Version ${live.number} is live` : "Not deployed yet"}
        about={`Deploying trains a new version, scores every clip and then serves those scores. Videos uploaded later are scored too. ${labels}`}
        action={
          write && (
            <>
              {live && <RollBack live={live} />}
              <Button
                size="xs"
                variant="default"
                loading={train.isPending && !deploying}
                onClick={() => train.mutate({ deploy: false })}
              >
                {live ? "Train and compare" : "Train only"}
              </Button>
              <Button size="xs" loading={busy} onClick={() => train.mutate({ deploy: true })}>
                Deploy
              </Button>
            </>
          )
        }
      >
        {blockage ? (
          <Unsigned
            blockage={blockage}
            verb={deploying ? "Deploy" : "Train"}
            train={(signed_only) => train.mutate({ deploy: deploying, signed_only })}
          />
        ) : (
          <Failure error={train.error} />
        )}
        <Loaded query={versions}>{(rows) => rows.length > 0 && <VersionTable versions={rows} />}</Loaded>
      </Section>
      {live && <ClientRecipe />}
      {live && <Scores version={live} />}
    </Page>
  );
}
