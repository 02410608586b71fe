import { Button, Group } from "@mantine/core";
import { IconFilterOff, IconLassoPolygon } from "@tabler/icons-react";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { api } from "../api/client";
import { paged, rowsOf } from "../api/paging";
import type { ListedMask } from "../api/types";
import clips from "../clips/clips.module.css";
import frames from "../frames/frames.module.css";
import { Thumbnail } from "../frames/SampleCard";
import { maskEditorLink } from "../frames/samples";
import { Mark } from "../labels/marks";
import { useProject } from "../projects/project";
import { VideoFilter } from "../review/VideoFilter";
import { useClasses } from "../tracks/classes";
import { useUrlChoice, useUrlText } from "../ui/address";
import { FilterSelect, idOptions } from "../ui/FilterSelect";
import { Page } from "../ui/Page";
import { Empty, Loaded, More } from "../ui/states";
import { maskName } from "./masks";
import { MaskShape } from "./MaskShape";

const STATUSES = [
  { value: "", label: "Signed or not" },
  { value: "unsigned", label: "Unsigned" },
  { value: "approved", label: "Approved" },
  { value: "rejected", label: "Rejected" },
] as const;

function MaskCard({
  mask: { id, key, video, video_id, frame, object_class, rle, sign_off },
}: {
  mask: ListedMask;
}) {
  const project = useProject();
  const objectClass = useClasses().data?.find((each) => each.id === object_class);
  const [height, width] = rle.size as [number, number];
  return (
    <div role="listitem" className={clips.card}>
      <Link
        to={maskEditorLink(project.id, { video: video_id, frame, mask: key })}
        aria-label={`Open ${maskName(objectClass, id)}`}
      >
        <div className={clips.picture}>
          <Thumbnail sample={{ video_id, frame, spot: null }} />
          <svg className={clips.layer} viewBox={`0 0 ${width} ${height}`} aria-hidden>
            <MaskShape {...{ height, width }} counts={rle.counts} color={objectClass?.color ?? "#fff"} />
          </svg>
          <div className={clips.marks}>{sign_off && <Mark kind={sign_off.verdict} />}</div>
        </div>
      </Link>
      <div className={clips.caption}>
        <b>{maskName(objectClass, id)}</b>
        <span className={clips.name} title={video}>
          {video}
        </span>
        <span>frame {frame}</span>
      </div>
    </div>
  );
}

export function MasksStep() {
  const { id, name } = useProject();
  const [status, setStatus] = useUrlChoice("status", STATUSES);
  const [chosen, setClass] = useUrlText("class");
  const [video, setVideo] = useUrlText("video");
  const filter = {
    status: status || undefined,
    object_class: Number(chosen) || undefined,
    video: Number(video) || undefined,
  };
  const masks = useInfiniteQuery({
    ...paged(["masks", "list", id, filter], (position) =>
      api.GET("/api/v1/projects/{id}/masks/", {
        params: { path: { id }, query: { ...filter, limit: 48, ...position } },
      }),
    ),
    placeholderData: keepPreviousData,
  });
  const none =
    status || chosen || video ? (
      <Empty icon={IconFilterOff} title="No masks match">
        Change the filters to see more.
      </Empty>
    ) : (
      <Empty icon={IconLassoPolygon} title="No masks yet">
        A mask holds an object’s exact pixels. Choose Masks on a sampled frame, or open a video or a picture
        under Videos and choose Draw masks.
      </Empty>
    );
  return (
    <Page title={`Masks · ${name}`}>
      <Group gap="xs">
        <FilterSelect label="Sign-off" value={status} options={STATUSES} onChange={setStatus} />
        <FilterSelect
          label="Class"
          value={chosen}
          options={idOptions("Of any class", useClasses().data)}
          onChange={setClass}
        />
        <VideoFilter value={filter.video} onChange={setVideo} />
        <Button component={Link} to="../review?kind=masks" size="xs" variant="default" ml="auto">
          Review masks
        </Button>
      </Group>
      <Loaded query={masks}>
        {(data) =>
          rowsOf(data).length ? (
            <div className={frames.grid} role="list" aria-label="Masks">
              {rowsOf(data).map((mask) => (
                <MaskCard key={mask.id} mask={mask} />
              ))}
            </div>
          ) : (
            none
          )
        }
      </Loaded>
      <More pager={masks} />
    </Page>
  );
}
