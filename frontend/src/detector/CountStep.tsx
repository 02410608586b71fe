import { Anchor, Button, Group, Progress, Table } from "@mantine/core";
import { IconSum } from "@tabler/icons-react";
import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { Link } from "react-router";

import { api } from "../api/client";
import { byId, paged, rowsOf } from "../api/paging";
import type { Scan } from "../api/types";
import { useProject } from "../projects/project";
import { VideoFilter } from "../review/VideoFilter";
import { useRights } from "../session/session";
import { ActionButton } from "../ui/ActionButton";
import { useUrlText } from "../ui/address";
import { Headings } from "../ui/Headings";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Empty, Fault, Loaded, More } from "../ui/states";
import { subjectOf, useDetectorVersions } from "./detector";

const meta = { changes: ["scans", "project"] };

function useScanning(video: number, given: { version?: number; interval_s?: number } = {}) {
  return useMutation({
    mutationFn: () => api.POST("/api/v1/videos/{id}/scan/", { ...byId(video), body: given }),
    meta,
  });
}

function ScanRow({ scan }: { scan: Scan }) {
  const { id, video, video_id, version, interval_s, progress, error, counts } = scan;
  const { write } = useRights();
  const resume = useScanning(video_id, { version, interval_s });
  const remove = useMutation({ mutationFn: () => api.DELETE("/api/v1/scans/{id}/", byId(id)), meta });
  const running = progress < 1 && !error;
  return (
    <Table.Tr>
      <Table.Td fw={600}>
        <Anchor component={Link} to={String(id)} inherit>
          {video}
        </Anchor>
      </Table.Td>
      <Table.Td>{version}</Table.Td>
      <Table.Td>
        {running && <Progress size="sm" w={120} value={100 * progress} animated aria-label="Progress" />}
        {error && <Fault>{error}</Fault>}
        {progress === 1 && "Done"}
      </Table.Td>
      <Table.Td>
        {counts.map((each, index) => (
          <div key={index}>
            <b>{each.count.toLocaleString()}</b> {subjectOf(each.name, each)}
          </div>
        ))}
        {!counts.length && progress === 1 && "None"}
      </Table.Td>
      <Table.Td>
        {write && (
          <Group gap="xs" justify="end">
            {error && (
              <ActionButton mutation={resume} size="compact-xs">
                Go on
              </ActionButton>
            )}
            <ActionButton mutation={remove} size="compact-xs">
              {running ? "Stop and delete" : "Delete"}
            </ActionButton>
          </Group>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

export function CountStep() {
  const { id, name } = useProject();
  const { write } = useRights();
  const [video, setVideo] = useUrlText("video");
  const versions = useDetectorVersions();
  const start = useScanning(Number(video));
  const scans = useInfiniteQuery(
    paged(["scans", id], (query) =>
      api.GET("/api/v1/projects/{id}/scans/", { params: { path: { id }, query } }),
    ),
  );
  return (
    <Page title={`Count · ${name}`}>
      <Loaded query={versions}>
        {(rows) =>
          rows.some(({ live }) => live) || rowsOf(scans.data).length ? (
            <Section
              title="Count objects in a video"
              about="The live detector runs over a stored video and follows each object, so that it is counted once. Open a video below to see the tracks that it found, and to accept them."
              action={
                write && (
                  <>
                    <VideoFilter
                      value={Number(video) || undefined}
                      onChange={setVideo}
                      placeholder="Choose a video"
                    />
                    <ActionButton mutation={start} variant="filled" disabled={!video}>
                      Count
                    </ActionButton>
                  </>
                )
              }
            >
              <Loaded query={scans}>
                {(data) =>
                  rowsOf(data).length > 0 && (
                    <Table aria-label="Scans">
                      <Headings names={["Video", "Version", "Status", "Objects", ""]} />
                      <Table.Tbody>
                        {rowsOf(data).map((scan) => (
                          <ScanRow key={scan.id} scan={scan} />
                        ))}
                      </Table.Tbody>
                    </Table>
                  )
                }
              </Loaded>
              <More pager={scans} />
            </Section>
          ) : (
            <Empty
              icon={IconSum}
              title="No detector is live yet"
              action={
                <Button component={Link} to="../detector">
                  Go to the detector
                </Button>
              }
            >
              Once one is deployed, it can count the objects in a stored video and find their tracks.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
