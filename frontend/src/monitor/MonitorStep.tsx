import type { Version } from "../api/types";
import { useConcept } from "../concepts/concept";
import { NotDeployed } from "../deploy/NotDeployed";
import { RollBackConcept } from "../deploy/RollBack";
import { useRights } from "../session/session";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Loaded } from "../ui/states";
import { originOf, useVersions } from "../versions/versions";
import { useMonitor } from "./monitor";
import classes from "./monitor.module.css";
import { NextVersion } from "./NextVersion";
import { Queue } from "./Queue";
import { AuditedPrecision, Drift } from "./Trends";

function Health({ live }: { live: Version }) {
  const { write } = useRights();
  return (
    <Loaded query={useMonitor(live)}>
      {(monitor) => (
        <>
          <Section
            title={`Version ${live.number} is live`}
            about={`Made ${originOf(live)}`}
            action={write && <RollBackConcept live={live} />}
          >
            <NextVersion standing={monitor} noun="label" at="../deploy" />
          </Section>
          <div className={classes.trends}>
            <Drift monitor={monitor} />
            <AuditedPrecision concept={live.concept} />
          </div>
        </>
      )}
    </Loaded>
  );
}

export function MonitorStep() {
  const { id, name } = useConcept();
  return (
    <Page title={`Monitor · ${name}`}>
      <Loaded query={useVersions(id)}>
        {(versions) => {
          const live = versions.find((version) => version.live);
          if (!live)
            return <NotDeployed>Then drift, audited precision and clips to check show here.</NotDeployed>;
          return (
            <>
              <Health live={live} />
              <Queue />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
