import { Text } from "@mantine/core";
import { useEffectEvent, useLayoutEffect } from "react";

import type { ListedMask, Video } from "../api/types";
import classes from "../editor/editor.module.css";
import { useViewer } from "../editor/useViewer";
import { useZoom } from "../editor/useZoom";
import { maskEditorLink } from "../frames/samples";
import { Verdicts, type Desk } from "../track-review/Verdicts";
import type { Box } from "../tracks/keyframes";
import { count } from "../ui/format";
import { Failure } from "../ui/states";
import { MaskHistory } from "./MaskHistory";
import { maskName } from "./masks";
import { MaskStage } from "./MaskStage";
import { useMasks } from "./useMasks";

/** One mask under review, enlarged, as it is now and not as it was when the queue was loaded. */
export function MaskCheck({ item, video, desk }: { item: ListedMask; video: Video; desk: Desk }) {
  const { frame, key } = item;
  const viewer = useViewer(video, { start: frame, range: [frame, frame] });
  const { masks, ready, query } = useMasks(viewer);
  const mask = masks.find((each) => each.key === key);
  const zoom = useZoom(video.width!, video.height!, item.box as Box);
  const measured = zoom[1].scale > 0;
  const show = useEffectEvent(() => measured && zoom[1].show(item.box as Box));
  useLayoutEffect(() => void show(), [measured]);

  const saved = ready ? mask?.saved : undefined;
  const facts = saved && [
    count(saved.area, "pixel"),
    ...Object.entries(saved.attributes).map((each) => each.join(": ")),
  ];
  const question = saved ? "Does the mask follow the object? H hides it." : "This mask has been deleted.";
  return (
    <>
      <Verdicts
        name={mask?.name ?? maskName(undefined, item.id)}
        subject={saved}
        editor={maskEditorLink(video.project, { video: video.id, frame, mask: key })}
        desk={desk}
      >
        {saved && <MaskHistory mask={saved} />}
      </Verdicts>
      <MaskStage
        {...{ viewer, zoom }}
        masks={mask ? [mask] : []}
        selected={mask}
        notices={
          ready ? <p role="status">{question}</p> : <Failure error={query.error} retry={query.refetch} />
        }
      />
      <div className={classes.bar}>
        <Text size="xs" flex={1} truncate>
          {facts?.join(" · ")}
        </Text>
        <Text size="xs" c="dimmed">
          {video.name}
          {!video.still && ` · frame ${frame}`}
        </Text>
      </div>
    </>
  );
}
