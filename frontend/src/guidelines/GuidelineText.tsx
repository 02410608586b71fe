import { Box, SimpleGrid, Text } from "@mantine/core";
import { useState } from "react";

import type { Guideline, Rule } from "../api/types";
import { ClipPicture } from "../clips/ClipPicture";
import { Mark } from "../labels/marks";

/** A rule's clip, which plays under the pointer or the focus. */
export function Example({ rule: { clip, answer } }: { rule: Rule }) {
  const [playing, setPlaying] = useState(false);
  if (!clip) return answer && <Mark kind={answer} />;
  return (
    <Box
      role="img"
      aria-label={`Example from ${clip.video}${answer ? `: ${answer}` : ""}`}
      tabIndex={0}
      bdrs={6}
      style={{ overflow: "hidden" }}
      onPointerEnter={() => setPlaying(true)}
      onPointerLeave={() => setPlaying(false)}
      onFocus={() => setPlaying(true)}
      onBlur={() => setPlaying(false)}
    >
      <ClipPicture clip={clip} motion={playing ? "playing" : "still"}>
        <Box pos="absolute" top={6} right={6}>
          {answer && <Mark kind={answer} />}
        </Box>
      </ClipPicture>
    </Box>
  );
}

export function GuidelineText({ guideline, columns }: { guideline: Guideline; columns: number }) {
  return (
    <>
      {guideline.text && (
        <Text size="sm" maw={720} style={{ whiteSpace: "pre-line" }}>
          {guideline.text}
        </Text>
      )}
      <SimpleGrid cols={columns} spacing="sm" role="list" aria-label="Rules">
        {guideline.rules.map((rule, index) => (
          <div key={index} role="listitem">
            <Example rule={rule} />
            <Text size="sm" mt={4}>
              <b>{index + 1}.</b> {rule.text}
            </Text>
          </div>
        ))}
      </SimpleGrid>
    </>
  );
}
