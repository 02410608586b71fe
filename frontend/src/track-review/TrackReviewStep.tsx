import { Group } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { IconChecklist } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";

import { HOLD_STILL } from "../api/cache";
import { paged, rowsOf } from "../api/paging";
import classes from "../editor/editor.module.css";
import { cycle } from "../editor/useTools";
import { GuidelinesPanel } from "../guidelines/GuidelinesPanel";
import { useKeys } from "../keys/useKeys";
import { useProject } from "../projects/project";
import { VideoFilter } from "../review/VideoFilter";
import { useUrlChoice, useUrlText } from "../ui/address";
import { Choice } from "../ui/Choice";
import { FilterSelect } from "../ui/FilterSelect";
import { Empty, Loaded } from "../ui/states";
import { QueueDesk } from "./QueueDesk";
import { KINDS, readQueue, SHOWS } from "./queue";

const WAITING = {
  tracks: "Other members’ tracks appear here once they are tracked, likely mistakes first.",
  frames: "Frames appear here once another member marks them as complete or “nothing here” in the editor.",
  masks: "Other members’ masks appear here as soon as they are saved.",
};

export function TrackReviewStep() {
  const { id, name, solo } = useProject();
  useDocumentTitle(`Review · ${name} · Video Annotator`);
  const [kind, setKind] = useUrlChoice("kind", KINDS);
  const [show, setShow] = useUrlChoice("show", SHOWS);
  const [chosen, setVideo] = useUrlText("video");
  const video = Number(chosen) || undefined;
  const queue = useInfiniteQuery({
    ...paged(["queue", id, kind, show, video], (position) =>
      readQueue(id, kind, show, { video, ...position }),
    ),
    ...HOLD_STILL,
  });
  const kinds = KINDS.map(({ value }) => value);
  const switchKind = (key: string) => setKind(cycle(kinds, kind, key === "]" ? 1 : -1)!);
  useKeys("Review", [{ keys: ["[", "]"], does: "Tracks, frames or masks", run: switchKind }]);

  const items = rowsOf(queue.data);
  const filters = (
    <Group gap={6}>
      <Choice label="Check" value={kind} options={KINDS} onChange={setKind} />
      <FilterSelect label="Show" value={show} options={SHOWS} onChange={setShow} />
      <VideoFilter value={video} onChange={setVideo} />
    </Group>
  );
  return (
    <div className={classes.bench}>
      {items.length ? (
        <QueueDesk key={`${kind} ${show} ${video}`} items={items} pager={queue} filters={filters} />
      ) : (
        <>
          <aside className={classes.side}>{filters}</aside>
          <div className={classes.middle}>
            <Loaded query={queue}>
              {() => (
                <Empty
                  icon={IconChecklist}
                  title={`No ${kind} ${show === "waiting" ? "to review" : "match"}`}
                >
                  {show === "waiting" ? WAITING[kind] : "Change the filters to see more."}
                  {solo && " This project is solo, so nothing needs a sign-off."}
                </Empty>
              )}
            </Loaded>
          </div>
        </>
      )}
      <GuidelinesPanel />
    </div>
  );
}
