import { Button } from "@mantine/core";
import { IconArrowBackUp } from "@tabler/icons-react";
import { Link } from "react-router";

import { useSession } from "../session/session";
import { useWaiting } from "./queues";

/** Leads an author to their rejected labels and the reviewers' comments. */
export function Returned() {
  const { user } = useSession();
  const returned = useWaiting("rejected");
  if (!returned) return null;
  return (
    <Button
      component={Link}
      to={`review?status=rejected&author=${user.id}`}
      size="xs"
      variant="light"
      color="grape"
      flex="none"
      leftSection={<IconArrowBackUp size={16} />}
    >
      {returned} returned to you
    </Button>
  );
}
