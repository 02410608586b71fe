import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Version } from "../api/types";
import { useConcept } from "../concepts/concept";
import { useProject } from "../projects/project";
import { count, estimate } from "../ui/format";
import { Page } from "../ui/Page";
import { averagePrecision, labelsOf, useVersions } from "../versions/versions";
import type { Columns } from "../versions/VersionTable";
import { ClientRecipe } from "./ClientRecipe";
import { RollBackConcept } from "./RollBack";
import { Scores } from "./Scores";
import { Training } from "./Training";

const COLUMNS: Columns<Version> = {
  Labels: labelsOf,
  Quality: (version) => version.status === "ready" && estimate(averagePrecision(version)),
  Threshold: ({ threshold, calibrated }) =>
    `${threshold?.toFixed(2) ?? ""}${calibrated ? ", calibrated" : ""}`,
};

export function DeployStep() {
  const { solo } = useProject();
  const { id, name, counts } = useConcept();
  const versions = useVersions(id);
  const live = versions.data?.find((version) => version.live);
  const labels = solo
    ? `This project is solo, so it learns from all ${count(counts.approved + counts.unsigned, "label")} with no sign-off.`
    : `It learns from labels that a second member has approved, except audit answers. ${counts.approved} are approved and ${counts.unsigned} unsigned.`;

  return (
    <Page title={`Deploy · ${name}`}>
      <Training
        versions={versions}
        columns={COLUMNS}
        noun="label"
        about={`Deploying trains a new version, scores every clip and then serves those scores. Videos uploaded later are scored too. ${labels}`}
        send={(route, given) =>
          body(api.POST(`/api/v1/concepts/{id}/${route}/`, { ...byId(id), body: given }))
        }
        rollBack={live && <RollBackConcept live={live} />}
      />
      {live && <ClientRecipe />}
      {live && <Scores version={live} />}
    </Page>
  );
}
