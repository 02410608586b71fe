import { IconHourglass } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ComponentType } from "react";

import type { ObjectClass, Video } from "../api/types";
import { useProject } from "../projects/project";
import { useClasses } from "../tracks/classes";
import { useIdParam } from "../ui/address";
import { Empty, Loaded } from "../ui/states";
import { videoQuery } from "../videos/video";

/** Opens an editor on the URL's video, once that has frames. */
export function OnFrames(props: { editor: ComponentType<{ video: Video; classes: ObjectClass[] }> }) {
  const id = useIdParam("video");
  const project = useProject();
  const video = useQuery(videoQuery(id));
  const classes = useClasses();
  return (
    <Loaded query={video}>
      {(found) =>
        found.frame_count && found.project === project.id ? (
          <Loaded query={classes}>{(rows) => <props.editor key={id} video={found} classes={rows} />}</Loaded>
        ) : (
          <Empty icon={IconHourglass} title={`${found.name} has no frames here`}>
            {found.error || "They appear once a worker has read the video, and only in its own project."}
          </Empty>
        )
      }
    </Loaded>
  );
}
