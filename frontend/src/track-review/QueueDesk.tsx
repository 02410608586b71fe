import { Group, Text, UnstyledButton } from "@mantine/core";
import { useMutation, usePrefetchQuery, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";

import type { ObjectClass, QueuedTrack, Verdict } from "../api/types";
import classes from "../editor/editor.module.css";
import { Ahead } from "../editor/useViewer";
import { useKeys } from "../keys/useKeys";
import { Mark } from "../labels/marks";
import { MaskCheck } from "../masks/MaskCheck";
import { maskName } from "../masks/masks";
import { signOffOptions } from "../review/useSignOff";
import { useClasses } from "../tracks/classes";
import { trackName } from "../tracks/useScene";
import { flagName, STATEMENTS } from "../tracks/words";
import { useUrlText } from "../ui/address";
import { reveal } from "../ui/reveal";
import { Loaded, More, showMore, type Pager } from "../ui/states";
import { videoQuery } from "../videos/video";
import { stripQuery } from "./Evidence";
import { FrameCheck } from "./FrameCheck";
import { isMask, isTrack, placeOf, strongest, type Queued } from "./queue";
import { TrackCheck } from "./TrackCheck";
import type { Desk, Signable } from "./Verdicts";

const LOAD_MORE_WITHIN = 5;

interface Decided {
  item: Queued;
  signed: Signable[];
  verdict: Verdict;
}

function StripAhead({ track }: { track: QueuedTrack }) {
  usePrefetchQuery(stripQuery(track));
  return null;
}

/** A name and a note. */
function wordsFor(item: Queued, objectClasses: ObjectClass[] | undefined): [string, string | undefined] {
  if ("statement" in item) return [`Frame ${item.frame}`, STATEMENTS[item.statement!]];
  const objectClass = objectClasses?.find(({ id }) => id === item.object_class);
  if (isMask(item)) return [maskName(objectClass, item.id), `Frame ${item.frame}`];
  const flag = strongest(item.flags);
  return [trackName(objectClass, item.id), flag && flagName(flag)];
}

function Row({ item, verdict }: { item: Queued; verdict: Verdict | undefined }) {
  const [name, note] = wordsFor(item, useClasses().data);
  return (
    <Group gap={4} wrap="nowrap" justify="space-between">
      <div style={{ minWidth: 0 }}>
        <Text size="sm" fw="inherit" truncate>
          {name}
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {[note, item.video].filter(Boolean).join(" · ")}
        </Text>
      </div>
      <div style={{ flex: "none" }}>{verdict && <Mark kind={verdict} />}</div>
    </Group>
  );
}

/** The list stays as it was loaded, so nothing moves while a person works through it. */
export function QueueDesk({ items, pager, filters }: { items: Queued[]; pager: Pager; filters: ReactNode }) {
  const [shared, share] = useUrlText(isTrack(items[0]!) ? "track" : isMask(items[0]!) ? "mask" : "mark");
  const [id, setId] = useState(Number(shared));
  const [decided, setDecided] = useState<Decided[]>([]);
  const index = Math.max(
    0,
    items.findIndex((each) => each.id === id),
  );
  const [item, next] = [items[index]!, items[index + 1]];
  const video = useQuery(videoQuery(item.video_id));
  const sign = useMutation({ ...signOffOptions, meta: { changes: ["window", "masks"] } });

  function go(to: Queued | undefined) {
    if (!to) return;
    if (items.indexOf(to) >= items.length - LOAD_MORE_WITHIN) showMore(pager);
    setId(to.id);
    share(String(to.id));
  }
  const desk: Desk = {
    decide(signed, verdict, comment = "") {
      const decision = { item, signed, verdict };
      setDecided([...decided, decision]);
      sign
        .mutateAsync({ revisions: signed.map(({ revision }) => revision), verdict, comment })
        .catch(() => setDecided((all) => all.filter((each) => each !== decision)));
      go(next);
    },
    undo() {
      const last = decided.at(-1);
      if (!last) return;
      for (const { revision, sign_off } of last.signed)
        sign.mutate({
          revisions: [revision],
          verdict: sign_off?.verdict ?? null,
          comment: sign_off?.comment ?? "",
        });
      setDecided(decided.slice(0, -1));
      go(last.item);
    },
  };
  useKeys("Queue", [
    { keys: ["↑", "↓"], does: "Previous or next", run: (key) => go(key === "↓" ? next : items[index - 1]) },
  ]);

  return (
    <>
      <aside className={classes.side}>
        {filters}
        <div role="listbox" aria-label="Queue">
          {items.map((each) => (
            <UnstyledButton
              key={each.id}
              ref={each === item ? reveal : undefined}
              role="option"
              w="100%"
              className={classes.item}
              aria-current={each === item}
              aria-selected={each === item}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => go(each)}
            >
              <Row
                item={each}
                verdict={decided.findLast((one) => one.item === each)?.verdict ?? each.sign_off?.verdict}
              />
            </UnstyledButton>
          ))}
        </div>
        <More pager={pager} />
      </aside>
      <div className={classes.middle}>
        <Loaded query={video}>
          {(found) =>
            isTrack(item) ? (
              <TrackCheck key={item.id} item={item} video={found} desk={desk} />
            ) : isMask(item) ? (
              <MaskCheck key={item.id} item={item} video={found} desk={desk} />
            ) : (
              <FrameCheck key={item.id} item={item} video={found} desk={desk} />
            )
          }
        </Loaded>
        {next && <Ahead {...placeOf(next)} />}
        {next && isTrack(next) && <StripAhead track={next} />}
      </div>
    </>
  );
}
