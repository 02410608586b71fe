import { Group, Title } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";

import { rowsOf } from "../api/paging";
import classes from "../concepts/workspace.module.css";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useGuidelines, useTopic } from "./guidelines";
import { GuidelineText } from "./GuidelineText";

/** The guidelines in force, beside the work. A new version shows again even if the last was hidden. */
export function GuidelinesPanel() {
  const { id, kind } = useTopic();
  const [current] = rowsOf(useGuidelines().data);
  const [hidden, hide] = useLocalStorage({
    key: `va:hidden-guideline:${kind}:${id}`,
    defaultValue: 0,
    getInitialValueInEffect: false,
  });
  const written = current && (current.text || current.rules.length);
  const toggle = () => hide(hidden === current!.id ? 0 : current!.id);
  useKeys("Guidelines", written ? [{ keys: ["I"], does: "Show or hide the guidelines", run: toggle }] : []);
  if (!written || hidden === current.id) return null;
  return (
    <aside className={classes.guidelines} aria-label="Guidelines">
      <Group justify="space-between" wrap="nowrap">
        <Title order={2}>Guidelines v{current.number}</Title>
        <KeyButton shortcut="I" variant="subtle" color="gray" onClick={toggle}>
          Hide
        </KeyButton>
      </Group>
      <GuidelineText guideline={current} columns={1} />
    </aside>
  );
}
