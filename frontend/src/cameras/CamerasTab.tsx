import { Badge } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { count } from "../ui/format";
import { Tab } from "../ui/Tab";
import { camerasQuery } from "./cameras";

const POLL_MS = 10_000;

/** Shows open alerts on every screen of the project. */
export function CamerasTab({ project }: { project: number }) {
  const { data = [] } = useQuery({
    ...camerasQuery(project),
    refetchInterval: ({ state }) => (state.data?.length ? POLL_MS : false),
  });
  const open = data.reduce((sum, camera) => sum + camera.open_alerts, 0);
  return (
    <Tab to={`/projects/${project}/cameras`}>
      Cameras
      {open > 0 && (
        <Badge variant="filled" color="red.9" size="sm" px={6} ml={6} aria-label={count(open, "open alert")}>
          {open}
        </Badge>
      )}
    </Tab>
  );
}
