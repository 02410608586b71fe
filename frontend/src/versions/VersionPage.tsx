import { Button, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Link } from "react-router";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Version } from "../api/types";
import { NotFound } from "../app/DeadEnds";
import { useConcept } from "../concepts/concept";
import { useRights } from "../session/session";
import { ActionButton } from "../ui/ActionButton";
import { useIdParam } from "../ui/address";
import { count } from "../ui/format";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Comparison } from "./Comparison";
import { VersionRecord } from "./VersionRecord";
import { useVersions } from "./versions";
import { VersionSection } from "./VersionSection";

function Details({ version }: { version: Version }) {
  const { write } = useRights();
  const at = byId(version.id);
  const reproduce = useMutation({ mutationFn: () => body(api.POST("/api/v1/versions/{id}/reproduce/", at)) });
  const again = reproduce.data;
  const ready = version.status === "ready";
  return (
    <VersionSection
      version={version}
      among="versions"
      actions={
        <>
          {write && <ActionButton mutation={reproduce}>Reproduce</ActionButton>}
          <Button size="xs" variant="default" component={Link} to={`../audit?version=${version.number}`}>
            Audit
          </Button>
        </>
      }
    >
      {again && (
        <Text size="sm" role="status">
          <b>{again.identical ? "Reproduced." : "Not reproduced."}</b> Trained again from its record, the
          weights differ by at most {(100 * again.difference).toFixed(3)}% of the largest.
          {again.missing_labels > 0 &&
            ` It has lost ${count(again.missing_labels, "label")} to deleted videos.`}
        </Text>
      )}
      {ready && <VersionRecord version={version} />}
    </VersionSection>
  );
}

export function VersionPage() {
  const { id, name } = useConcept();
  const number = useIdParam("version");
  return (
    <Page title={`Version ${number} · ${name}`}>
      <Loaded query={useVersions(id)}>
        {(versions) => {
          const version = versions.find((each) => each.number === number);
          const live = versions.find((each) => each.live);
          if (!version) return <NotFound />;
          return (
            <>
              <Details key={version.id} version={version} />
              {live && !version.live && version.status === "ready" && (
                <Comparison version={version} live={live} />
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
