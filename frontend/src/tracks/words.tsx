import { Group, Text } from "@mantine/core";

import type { Flag, Frame, Statement, Track } from "../api/types";
import { Mark } from "../labels/marks";
import { clock, nameOf } from "../ui/format";

export const STATEMENTS: Record<Statement, string> = { complete: "Complete", empty: "Nothing here" };

const FLAGS: Record<string, string> = {
  speed: "Too fast",
  swap: "Possible swap",
  look: "Look changes",
  size: "Size changes",
  gap: "Gap",
};

export const flagName = ({ kind }: Flag) => FLAGS[kind] ?? kind;

/** The clock on the wall beside the camera, whatever zone the browser is in. */
export function wallClock(iso: string): string {
  return iso.slice(0, 19).replace("T", " ");
}

export function when({ time_s, clock_time }: Pick<Frame, "time_s" | "clock_time">): string {
  return [clock(time_s, 3), clock_time && wallClock(clock_time)].filter(Boolean).join(" · ");
}

/** A reviewer's verdict, with the comment for the author. */
export function Standing({ signOff }: { signOff: Track["sign_off"] | undefined }) {
  if (!signOff) return null;
  return (
    <Group gap={6}>
      <Mark kind={signOff.verdict} />
      <Text size="xs" miw={0}>
        {nameOf(signOff.reviewer)}
        {signOff.comment && `: “${signOff.comment}”`}
      </Text>
    </Group>
  );
}
