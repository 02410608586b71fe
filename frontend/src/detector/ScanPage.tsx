import { Badge, Group, Text, UnstyledButton } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { IconSum } from "@tabler/icons-react";
import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { byId, paged, rowsOf } from "../api/paging";
import type { FoundTrack, Scan } from "../api/types";
import styles from "../editor/editor.module.css";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useRights } from "../session/session";
import { useClasses } from "../tracks/classes";
import { useIdParam, useUrlText } from "../ui/address";
import { FilterSelect } from "../ui/FilterSelect";
import { count } from "../ui/format";
import { reveal } from "../ui/reveal";
import { Empty, Loaded, More, showMore } from "../ui/states";
import { videoQuery } from "../videos/video";
import { described, subjectOf } from "./detector";
import { FoundTrackView } from "./FoundTrackView";

/** The most that the server accepts at once. */
const BATCH = 200;
const LOAD_MORE_WITHIN = 5;

function useAccept(scan: Scan) {
  return useMutation({
    async mutationFn(tracks: FoundTrack[]) {
      let skipped = 0;
      for (let start = 0; start < tracks.length; start += BATCH) {
        const given = { tracks: tracks.slice(start, start + BATCH).map(({ id }) => id) };
        skipped += (await body(api.POST("/api/v1/scans/{id}/accept/", { ...byId(scan.id), body: given })))
          .skipped;
      }
      if (skipped)
        notifications.show({ message: `Left out ${count(skipped, "object")} that people have dealt with.` });
    },
    meta: { changes: ["scans", "window"] },
  });
}

function Found({ scan }: { scan: Scan }) {
  useDocumentTitle(`Count · ${scan.video} · Video Annotator`);
  const { write } = useRights();
  const classes = useClasses().data;
  const video = useQuery(videoQuery(scan.video_id));
  const accept = useAccept(scan);
  const [kind, setKind] = useUrlText("kind");
  const [chosen, choose] = useUrlText("track");
  const kinds = scan.counts.map((each) => ({
    value: [each.object_class, each.attribute, each.value].join(" "),
    label: `${subjectOf(each.name, each)} (${each.count})`,
    filter: { object_class: each.object_class, attribute: each.attribute, value: each.value },
  }));
  const filter = kinds.find(({ value }) => value === kind)?.filter;
  const query = useInfiniteQuery(
    paged(["scans", "tracks", scan.id, filter], (position) =>
      api.GET("/api/v1/scans/{id}/tracks/", {
        params: { path: { id: scan.id }, query: { ...filter, ...position } },
      }),
    ),
  );
  const tracks = rowsOf(query.data);
  const index = Math.max(
    0,
    tracks.findIndex(({ id }) => id === Number(chosen)),
  );
  const track = tracks[index];
  const open = tracks.filter(({ accepted }) => !accepted);
  const classOf = (each: FoundTrack) => classes?.find(({ id }) => id === each.object_class);

  function move(by: number) {
    if (index + by >= tracks.length - LOAD_MORE_WITHIN) showMore(query);
    if (tracks[index + by]) choose(String(tracks[index + by]!.id));
  }
  function acceptOne() {
    if (track && !track.accepted) accept.mutate([track]);
    move(1);
  }
  const acceptAll = () => accept.mutate(open);
  useKeys("Found tracks", [
    { keys: ["↑", "↓"], does: "Previous or next", run: (key) => move(key === "↓" ? 1 : -1), repeats: true },
    ...(write
      ? [
          { keys: ["A"], does: "Accept, and go to the next", run: acceptOne },
          { keys: ["Shift+A"], does: "Accept all that are listed", run: acceptAll },
        ]
      : []),
  ]);

  return (
    <div className={styles.bench}>
      <aside className={styles.side}>
        <div>
          <Text size="sm" fw={600}>
            {scan.video}
          </Text>
          <Text size="xs" c="dimmed">
            Found by version {scan.version}
            {scan.progress < 1 && ", so far"}
          </Text>
        </div>
        <FilterSelect
          label="Show"
          value={kind}
          options={[
            { value: "", label: "All objects" },
            ...kinds.map(({ value, label }) => ({ value, label })),
          ]}
          onChange={setKind}
        />
        <div role="listbox" aria-label="Found tracks">
          {tracks.map((each) => (
            <UnstyledButton
              key={each.id}
              ref={each === track ? reveal : undefined}
              role="option"
              w="100%"
              className={styles.item}
              aria-current={each === track}
              aria-selected={each === track}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => choose(String(each.id))}
            >
              <Text size="sm" fw="inherit">
                {described(classOf(each)?.name, each.attributes)}
              </Text>
              <Group justify="space-between" fz="xs" c="dimmed" fw={400}>
                {`Frames ${each.sightings[0]![0]} to ${each.sightings.at(-1)![0]}`}
                {each.accepted && (
                  <Badge color="teal" size="xs">
                    Accepted
                  </Badge>
                )}
              </Group>
            </UnstyledButton>
          ))}
        </div>
        <More pager={query} />
      </aside>
      <div className={styles.middle}>
        <Loaded query={query}>
          {() =>
            track ? (
              <Loaded query={video}>
                {(found) => (
                  <FoundTrackView key={track.id} video={found} track={track} objectClass={classOf(track)}>
                    {write && (
                      <>
                        <KeyButton
                          shortcut="A"
                          variant="filled"
                          disabled={track.accepted}
                          onClick={acceptOne}
                        >
                          Accept
                        </KeyButton>
                        <KeyButton shortcut="Shift+A" disabled={!open.length} onClick={acceptAll}>
                          Accept the {open.length} listed
                        </KeyButton>
                      </>
                    )}
                  </FoundTrackView>
                )}
              </Loaded>
            ) : (
              <Empty icon={IconSum} title="No objects">
                {scan.progress < 1
                  ? "They appear here as they leave the picture."
                  : "The detector found none in this video."}
              </Empty>
            )
          }
        </Loaded>
      </div>
    </div>
  );
}

export function ScanPage() {
  const id = useIdParam("scan");
  const query = useQuery({
    queryKey: ["scans", "one", id],
    queryFn: () => body(api.GET("/api/v1/scans/{id}/", byId(id))),
  });
  return <Loaded query={query}>{(scan) => <Found key={id} scan={scan} />}</Loaded>;
}
