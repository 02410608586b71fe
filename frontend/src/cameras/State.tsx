import { Alert, Badge } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";

import type { Camera } from "../api/types";
import { count } from "../ui/format";
import { toTheSecond } from "./cameras";

const STATES: Record<Camera["state"], [words: string, color: string]> = {
  new: ["Not connected yet", "gray.7"],
  live: ["Live", "teal.9"],
  slow: ["Camera behind", "orange.9"],
  overloaded: ["Server behind", "orange.9"],
  failing: ["Failing", "red.9"],
  silent: ["Silent", "red.9"],
};

export function StateBadge({ camera }: { camera: Camera }) {
  const [words, color] = STATES[camera.state];
  return (
    <Badge variant="filled" color={color} flex="none">
      {words}
    </Badge>
  );
}

/** Everything that is wrong, each with its cause. */
export function Troubles({ camera }: { camera: Camera }) {
  const { state, heard_at, trouble, error, lag_s, waiting } = camera;
  const troubles = [
    state === "silent" && `No frame has come since ${toTheSecond(heard_at!)}.`,
    trouble && `The camera says: ${trouble}`,
    error && `Its frames cannot be watched. ${error}`,
    state === "overloaded" &&
      `The server is not keeping up: ${count(waiting, "frame")} waiting, the oldest for ${Math.round(lag_s)} s. Counts and alerts come late.`,
    state === "slow" && "The camera cannot send frames as often as its objects need, so some may be missed.",
  ];
  return troubles.map(
    (text, index) =>
      text && (
        <Alert key={index} color="orange" icon={<IconAlertTriangle size={18} />} p="sm">
          {text}
        </Alert>
      ),
  );
}
