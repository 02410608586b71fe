import { Button } from "@mantine/core";
import { IconBug, IconMapQuestion } from "@tabler/icons-react";
import { Link, useRouteError } from "react-router";

import { Empty } from "../ui/states";

export function NotFound() {
  const home = (
    <Button component={Link} to="/">
      Go to projects
    </Button>
  );
  return (
    <Empty icon={IconMapQuestion} title="There is no such page" action={home}>
      Check the address.
    </Empty>
  );
}

export function Crashed() {
  const error = useRouteError();
  return (
    <Empty
      icon={IconBug}
      title="This screen failed"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      {String(error)}. Your answers are safe.
    </Empty>
  );
}
