import { Badge } from "@mantine/core";
import {
  IconArrowsSplit,
  IconCheck,
  IconPlayerSkipForward,
  IconRosetteDiscountCheck,
  IconThumbDown,
  IconX,
} from "@tabler/icons-react";

import type { Answer, Label } from "../api/types";

export const ANSWERS = {
  yes: { word: "Yes", key: "1", icon: IconCheck, color: "teal.9" },
  no: { word: "No", key: "2", icon: IconX, color: "red.9" },
  skip: { word: "Skip", key: "3", icon: IconPlayerSkipForward, color: "gray.7" },
} as const;

const VERDICTS = {
  approved: { word: "Approved", icon: IconRosetteDiscountCheck, color: "indigo.8" },
  rejected: { word: "Rejected", icon: IconThumbDown, color: "grape.9" },
  disputed: { word: "Disputed", icon: IconArrowsSplit, color: "orange.9" },
} as const;

/** A sign-off settles a disagreement. */
export const isDisputed = (label: Label) => label.disputed && !label.sign_off;

export function Mark({ kind }: { kind: Answer | keyof typeof VERDICTS }) {
  const mark = { ...ANSWERS, ...VERDICTS }[kind];
  return (
    <Badge
      variant="filled"
      size="lg"
      fz="xs"
      px={7}
      color={mark.color}
      leftSection={<mark.icon size={14} stroke={2.5} />}
    >
      {mark.word}
    </Badge>
  );
}
