import { Divider, Group, Text, UnstyledButton } from "@mantine/core";
import type { PointerEvent } from "react";

import { Caption, Outline } from "../editor/BoxShape";
import editor from "../editor/editor.module.css";
import stage from "../editor/stage.module.css";
import { KeyButton } from "../keys/KeyButton";
import type { Box } from "../tracks/keyframes";
import { count, percent } from "../ui/format";
import { Failure } from "../ui/states";
import { described } from "./detector";
import type { Suggestions } from "./useSuggestions";

interface FoundProps {
  /** On the stage, in its pixels. */
  box: Box;
  name: string;
  color: string | undefined;
  chosen: boolean;
  onChoose?: (event: PointerEvent) => void;
}

/** A box that is the detector's and not yet a person's: dashed and dotted, tinted, and with a question mark. */
export function FoundBox({ box, name, color = "#adb5bd", chosen, onChoose }: FoundProps) {
  const [x, y, width, height] = box;
  return (
    <g color={color} className={stage.box} data-selected={chosen || undefined}>
      <Outline box={box} origin="suggested" />
      <rect
        role="img"
        aria-label={`Suggested: ${name}`}
        {...{ x, y, width, height }}
        fill={color}
        fillOpacity={chosen ? 0.25 : 0.1}
        cursor={onChoose && "pointer"}
        onPointerDown={onChoose}
      />
      <Caption box={box}>{name}?</Caption>
    </g>
  );
}

export function SuggestedBoxes({
  suggestions: { open, chosen, choose },
  onStage,
}: {
  suggestions: Suggestions;
  onStage: (box: Box) => Box;
}) {
  // Small boxes lie on top, where they can be reached.
  return open
    .toSorted((a, b) => b.box[2]! * b.box[3]! - a.box[2]! * a.box[3]!)
    .map((each) => (
      <FoundBox
        key={each.key}
        box={onStage(each.box as Box)}
        name={described(each.name, each.attributes)}
        color={each.own?.color}
        chosen={each === chosen}
        onChoose={(event) => event.button === 0 && choose(each === chosen ? "" : each.key)}
      />
    ));
}

export function SuggestionList({ suggestions }: { suggestions: Suggestions }) {
  const { open, chosen, version, wanted, hidden, query, choose, accept, dismiss, toggle } = suggestions;
  if (hidden)
    return (
      <KeyButton shortcut="H" flex="none" onClick={toggle}>
        Show suggestions
      </KeyButton>
    );
  if (!wanted) return null;
  if (!version) return <Failure error={query.error} retry={query.refetch} />;
  const which = chosen ? "" : " all";
  return (
    <>
      <Divider />
      <Text size="sm" fw={600}>
        {open.length ? count(open.length, "suggestion") : "No suggestions"} from version {version}
      </Text>
      {open.length > 0 && (
        <>
          <Group gap={6}>
            <KeyButton shortcut="A" variant="light" onClick={accept}>
              Accept{which}
            </KeyButton>
            <KeyButton shortcut="X" onClick={dismiss}>
              Dismiss{which}
            </KeyButton>
          </Group>
          <div
            role="listbox"
            aria-label="Suggestions"
            style={{ flex: "none", maxHeight: 170, overflowY: "auto" }}
          >
            {open.map((each) => (
              <UnstyledButton
                key={each.key}
                role="option"
                w="100%"
                fz="sm"
                className={editor.item}
                aria-current={each === chosen}
                aria-selected={each === chosen}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => choose(each === chosen ? "" : each.key)}
              >
                {described(each.name, each.attributes)} · {percent(each.score)}
              </UnstyledButton>
            ))}
          </div>
        </>
      )}
    </>
  );
}
