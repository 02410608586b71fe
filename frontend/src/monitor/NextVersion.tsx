import { Alert, Anchor, Text } from "@mantine/core";
import { IconHourglass } from "@tabler/icons-react";
import { Link } from "react-router";

import type { Detector, Monitor } from "../api/types";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { count } from "../ui/format";

interface Props {
  standing: Monitor | Detector;
  noun: string;
  /** The path below which its versions are. */
  at: string;
}

/** How near the next automatic version is, or why it has not gone live. */
export function NextVersion({ standing, noun, at }: Props) {
  const { corrections, retrain_after, candidate, waiting_reason } = standing;
  const { id } = useProject();
  const { own } = useRights();
  return (
    <>
      <Text size="sm">
        {count(corrections, noun)} new or changed since the latest version.{" "}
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
            <Anchor component={Link} to={`${at}/${candidate.number}`} inherit>
              Compare it, or deploy it by hand
            </Anchor>
          )}
        </Alert>
      )}
    </>
  );
}
