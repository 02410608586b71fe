import { Group } from "@mantine/core";
import { IconFilterOff, IconPhotoScan } from "@tabler/icons-react";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { paged, rowsOf } from "../api/paging";
import type { Sampling } from "../api/types";
import { useProject } from "../projects/project";
import { VideoFilter } from "../review/VideoFilter";
import { useRights } from "../session/session";
import { useUrlChoice, useUrlText } from "../ui/address";
import { Choice } from "../ui/Choice";
import { FilterSelect } from "../ui/FilterSelect";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Empty, Loaded, More } from "../ui/states";
import { ImportEvents } from "./ImportEvents";
import { REASONS } from "./SampleCard";
import { SampleGrid } from "./SampleGrid";
import { SamplingForm, useSampling } from "./SamplingForm";

const MARKS = [
  { value: "", label: "Marked or not" },
  { value: "no", label: "Not marked yet" },
  { value: "yes", label: "Complete or empty" },
] as const;

const WHY = [
  { value: "", label: "For any reason" },
  ...Object.entries(REASONS).map(([value, label]) => ({ value, label })),
];

function Samples({ sampling: { kept, dropped } }: { sampling: Sampling }) {
  const { id, video_count } = useProject();
  const shows = [
    { value: "kept", label: `${kept.toLocaleString()} kept` },
    { value: "dropped", label: `${dropped.toLocaleString()} dropped` },
  ] as const;
  const [show, setShow] = useUrlChoice("show", shows);
  const [marked, setMarked] = useUrlChoice("marked", MARKS);
  const [reason, setReason] = useUrlText("reason");
  const [video, setVideo] = useUrlText("video");
  const filter = {
    kept: show === "kept",
    marked: marked ? marked === "yes" : undefined,
    video: Number(video) || undefined,
    reason,
    limit: 60,
  };
  const samples = useInfiniteQuery({
    ...paged(["samples", id, filter], (position) =>
      api.GET("/api/v1/projects/{id}/samples/", {
        params: { path: { id }, query: { ...filter, ...position } },
      }),
    ),
    placeholderData: keepPreviousData,
  });
  if (!kept && !dropped) {
    return (
      <Empty icon={IconPhotoScan} title="No frames sampled yet">
        {video_count
          ? "Sampling picks the frames that are worth boxes. To work on any frame of a video, open it under Videos and choose Draw boxes."
          : "Upload videos or pictures under Videos, then sample them here."}
      </Empty>
    );
  }
  return (
    <>
      <Group gap="xs">
        <Choice label="Show" value={show} options={shows} onChange={setShow} />
        <FilterSelect label="Reason" value={reason} options={WHY} onChange={setReason} />
        <FilterSelect label="Marked" value={marked} options={MARKS} onChange={setMarked} />
        <VideoFilter value={filter.video} onChange={setVideo} />
      </Group>
      <Loaded query={samples}>
        {(data) =>
          rowsOf(data).length ? (
            <SampleGrid key={JSON.stringify(filter)} samples={rowsOf(data)} pager={samples} />
          ) : (
            <Empty icon={IconFilterOff} title="No frames match">
              Change the filters to see more.
            </Empty>
          )
        }
      </Loaded>
      <More pager={samples} />
    </>
  );
}

export function SampleStep() {
  const { name } = useProject();
  const { write } = useRights();
  const query = useSampling();
  return (
    <Page title={`Sample · ${name}`}>
      <Loaded query={query}>
        {(sampling) => (
          <>
            {write && (
              <Section
                title="Sampling"
                about="Keeps frames around events, rare sights, new conditions and a share of ordinary ones, and drops repeats. Mark events on a video’s page, or import them. Frames that have been worked on stay."
                action={<ImportEvents />}
              >
                <SamplingForm sampling={sampling} />
              </Section>
            )}
            <Samples sampling={sampling} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
