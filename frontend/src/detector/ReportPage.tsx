import { NotFound } from "../app/DeadEnds";
import { useProject } from "../projects/project";
import { useIdParam } from "../ui/address";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/states";
import { VersionSection } from "../versions/VersionSection";
import { useDetectorVersions } from "./detector";
import { Report } from "./Report";
import { TrainingProgress } from "./TrainingProgress";

export function ReportPage() {
  const { name } = useProject();
  const number = useIdParam("version");
  return (
    <Page title={`Version ${number} · Detector · ${name}`}>
      <Loaded query={useDetectorVersions()}>
        {(versions) => {
          const version = versions.find((each) => each.number === number);
          if (!version) return <NotFound />;
          return (
            <VersionSection key={version.id} version={version} among="detector-versions">
              <TrainingProgress version={version} />
              <Report version={version} />
            </VersionSection>
          );
        }}
      </Loaded>
    </Page>
  );
}
