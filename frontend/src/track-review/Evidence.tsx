import { Group, UnstyledButton } from "@mantine/core";
import { queryOptions, useQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Track } from "../api/types";
import { Plot } from "../charts/charts";
import classes from "../editor/editor.module.css";
import type { Viewer } from "../editor/useViewer";
import { reveal } from "../ui/reveal";
import { Loaded } from "../ui/states";

type Reviewed = Pick<Track, "id" | "revision" | "flags">;

/** The crops lie on both sides of the flags, so they are read again when those change. */
export function stripQuery({ id, revision, flags }: Reviewed) {
  return queryOptions({
    queryKey: ["strip", id, revision, flags],
    queryFn: () => body(api.GET("/api/v1/tracks/{id}/strip/", byId(id))),
    staleTime: 60_000,
  });
}

/** A track's crops and its speed, either of which leads to a frame. */
export function Evidence({ track, viewer }: { track: Reviewed; viewer: Viewer }) {
  const strip = useQuery(stripQuery(track));
  const speeds = useQuery({
    queryKey: ["speeds", track.id, track.revision],
    queryFn: () => body(api.GET("/api/v1/tracks/{id}/speeds/", byId(track.id))),
  });
  const flagged = track.flags?.map(({ frame }) => frame) ?? [];
  return (
    <Group h={160} px={10} gap="sm" wrap="nowrap" align="start" flex="none" style={{ overflow: "hidden" }}>
      <div className={classes.strip} role="group" aria-label="Crops">
        <Loaded query={strip} waiting={null}>
          {({ results }) => {
            const current = results.findLast(({ frame }) => frame <= viewer.frame);
            return results.map((crop) => (
              <UnstyledButton
                key={crop.frame}
                ref={crop === current ? reveal : undefined}
                aria-current={crop === current}
                aria-label={`Frame ${crop.frame}`}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => viewer.seek(crop.frame)}
              >
                <img src={crop.url} alt="" />
                {flagged.includes(crop.frame) ? <b>! {crop.frame}</b> : crop.frame}
              </UnstyledButton>
            ));
          }}
        </Loaded>
      </div>
      <Loaded query={speeds} waiting={null}>
        {({ frames, speeds, limit }) =>
          frames.length > 1 && (
            <Plot
              caption={`Speed in px/s${limit ? "; dashed: the limit" : ""}`}
              xs={frames}
              ys={speeds}
              limit={limit}
              marks={flagged}
              now={viewer.frame}
              onPick={viewer.seek}
            />
          )
        }
      </Loaded>
    </Group>
  );
}
