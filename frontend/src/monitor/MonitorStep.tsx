import { Alert, Anchor, Text } from "@mantine/core";
import { IconHourglass } from "@tabler/icons-react";
import { Link } from "react-router";

import type { Monitor, Version } from "../api/types";
import { useConcept } from "../concepts/concept";
import { NotDeployed } from "../deploy/NotDeployed";
import { RollBack } from "../deploy/RollBack";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { count } from "../ui/format";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Loaded } from "../ui/states";
import { originOf, useVersions } from "../versions/versions";
import { useMonitor } from "./monitor";
import classes from "./monitor.module.css";
import { Queue } from "./Queue";
import { AuditedPrecision, Drift } from "./Trends";

function NextVersion({ monitor }: { monitor: Monitor }) {
  const { corrections, retrain_after, candidate, waiting_reason } = monitor;
  const { id } = useProject();
  const { own } = useRights();
  return (
    <>
      <Text size="sm">
        {count(corrections, "label")} new or changed since the latest version.{" "}
        {retrain_after ? `At ${retrain_after}, a version trains by itself.` : "Automatic versions are off."}{" "}
        {own && (
          <Anchor component={Link} to={`/projects/${id}/settings`} inherit>
            Change
          </Anchor>
        )}
      </Text>
      {candidate && !waiting_reason && (
        <Text size="sm">Version {candidate.number} is being trained and judged.</Text>
      )}
      {waiting_reason && (
        <Alert
          color="orange"
          p="sm"
          icon={<IconHourglass size={18} />}
          title={candidate ? `Version ${candidate.number} waits` : "No automatic version"}
        >
          {waiting_reason}{" "}
          {candidate && (
            <Anchor component={Link} to={`../deploy/${candidate.number}`} inherit>
              Compare it, or deploy it by hand
            </Anchor>
          )}
        </Alert>
      )}
    </>
  );
}

function Health({ live }: { live: Version }) {
  const { write } = useRights();
  return (
    <Loaded query={useMonitor(live)}>
      {(monitor) => (
        <>
          <Section
            title={`Version ${live.number} is live`}
            about={`Made ${originOf(live)}`}
            action={write && <RollBack live={live} />}
          >
            <NextVersion monitor={monitor} />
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
