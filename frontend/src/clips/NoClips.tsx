import { Button } from "@mantine/core";
import { IconMovie } from "@tabler/icons-react";
import { Link, useParams } from "react-router";

import { Empty } from "../ui/states";

export function NoClips() {
  const { project } = useParams();
  return (
    <Empty
      icon={IconMovie}
      title="No clips to show yet"
      action={
        <Button component={Link} to={`/projects/${project}/videos`}>
          Go to videos
        </Button>
      }
    >
      Upload videos to this project. Their clips can be found as soon as they are processed.
    </Empty>
  );
}
