import { Button } from "@mantine/core";
import { IconRocket } from "@tabler/icons-react";
import { Link } from "react-router";

import { Empty } from "../ui/states";

export function NotDeployed({ children }: { children: string }) {
  const action = (
    <Button component={Link} to="../deploy">
      Go to Deploy
    </Button>
  );
  return (
    <Empty icon={IconRocket} title="Deploy a version first" action={action}>
      {children}
    </Empty>
  );
}
