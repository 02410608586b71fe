import { Button } from "@mantine/core";
import { IconFocusCentered } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Detector, DetectorVersion } from "../api/types";
import { RollBack } from "../deploy/RollBack";
import { Training } from "../deploy/Training";
import { NextVersion } from "../monitor/NextVersion";
import { useProject } from "../projects/project";
import { count, estimate } from "../ui/format";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Empty, Loaded } from "../ui/states";
import type { Columns } from "../versions/VersionTable";
import { framesOf, nameIn, subjectOf, useDetectorVersions } from "./detector";
import { Report } from "./Report";
import { TrainingProgress } from "./TrainingProgress";

const POLL_MS = 15_000;

/** A mean over classes would hide the rare one that the detector is there for. */
function weakest(version: DetectorVersion) {
  if (!version.quality) return null;
  const measured = version.quality.classes.filter((each) => each.average_precision);
  const [row] = measured.toSorted((a, b) => a.average_precision!.value - b.average_precision!.value);
  return row
    ? `${subjectOf(nameIn(version, row.object_class), row)}: ${estimate(row.average_precision)}`
    : estimate(null);
}

const COLUMNS: Columns<DetectorVersion> = { "Learned from": framesOf, "Lowest average precision": weakest };

function aboutOf({ frames, unsigned_frames }: Detector, solo?: boolean): string {
  const source = solo
    ? `This project is solo, so it learns from all ${count(frames, "marked frame")} with no sign-off.`
    : `It learns from marked frames that a second member has approved with their boxes. ${frames} are approved and ${unsigned_frames} unsigned.`;
  return `Deploying trains a new version, which then suggests boxes in the editor and watches the cameras. ${source}`;
}

export function DetectorStep() {
  const { id, name, solo } = useProject();
  const versions = useDetectorVersions();
  const query = useQuery({
    // It reads every marked frame, so it follows the versions and not each second of their progress.
    queryKey: ["detector", id, solo, versions.data?.map(({ status, live }) => [status, live])],
    queryFn: () => body(api.GET("/api/v1/projects/{id}/detector/", byId(id))),
    enabled: !versions.isPending,
    placeholderData: keepPreviousData,
    refetchInterval: POLL_MS,
  });
  return (
    <Page title={`Detector · ${name}`}>
      <Loaded query={query}>
        {(detector) => {
          const { live, previous, frames, unsigned_frames } = detector;
          if (!frames && !unsigned_frames && !versions.data?.length)
            return (
              <Empty
                icon={IconFocusCentered}
                title="No frames to learn from yet"
                action={
                  <Button component={Link} to="../sample">
                    Go to the sampled frames
                  </Button>
                }
              >
                Give every object on a frame its box and press 1, or press 2 if there is none. A few dozen
                such frames train a detector, which then suggests the boxes on the rest.
              </Empty>
            );
          return (
            <>
              <Training
                versions={versions}
                columns={COLUMNS}
                noun="frame"
                about={aboutOf(detector, solo)}
                send={(route, given) =>
                  body(api.POST(`/api/v1/projects/{id}/detector/${route}/`, { ...byId(id), body: given }))
                }
                rollBack={
                  live && (
                    <RollBack of="projects/{id}/detector" id={id} live={live.number} previous={previous} />
                  )
                }
              >
                {versions.data?.map((version) => (
                  <TrainingProgress key={version.id} version={version} />
                ))}
                {live && <NextVersion standing={detector} noun="frame" at="." />}
              </Training>
              {live && (
                <Section title={`Report of version ${live.number}`}>
                  <Report version={live} />
                </Section>
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
