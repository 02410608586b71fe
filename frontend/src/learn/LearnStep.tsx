import { Group } from "@mantine/core";
import { IconEye } from "@tabler/icons-react";

import { useConcept } from "../concepts/concept";
import { useKeys } from "../keys/useKeys";
import { useRights } from "../session/session";
import { useUrlChoice } from "../ui/address";
import { Choice } from "../ui/Choice";
import { Page } from "../ui/Page";
import { Empty, Hint } from "../ui/states";
import { Feed } from "./Feed";

const FEEDS = [
  { value: "useful", label: "Most useful", about: "The clips whose answers will teach the draft most." },
  {
    value: "top_positive",
    label: "Top positive",
    about: "The draft is surest that these are yes. Catch its false alarms.",
  },
  {
    value: "borderline",
    label: "Borderline",
    about: "The draft cannot decide on these. Show it where the line runs.",
  },
  {
    value: "top_negative",
    label: "Top negative",
    about: "The draft is surest that these are no. Catch what it misses.",
  },
  {
    value: "random",
    label: "Random",
    about: "Clips picked by chance, which can turn up what the other feeds overlook.",
  },
] as const;

const PACES = [
  { value: "row", label: "A row at a time" },
  { value: "page", label: "A page" },
] as const;

export function LearnStep() {
  const concept = useConcept();
  const { write } = useRights();
  const [feed, setFeed] = useUrlChoice("feed", FEEDS);
  const [pace, setPace] = useUrlChoice("pace", PACES);
  const index = FEEDS.findIndex((option) => option.value === feed);
  useKeys("Learn", [
    { keys: ["F"], does: "Next feed", run: () => setFeed(FEEDS[(index + 1) % FEEDS.length]!.value) },
  ]);
  return (
    <Page title={`Learn · ${concept.name}`}>
      <Group justify="space-between" gap="xs">
        <Choice label="Feed" value={feed} options={FEEDS} onChange={setFeed} />
        <Choice label="Pace" value={pace} options={PACES} onChange={setPace} />
      </Group>
      <Hint>{FEEDS[index]!.about} More arrive as you answer.</Hint>
      {write ? (
        <Feed key={`${feed}:${pace}`} feed={feed} rows={pace === "row" ? 1 : 4} />
      ) : (
        <Empty icon={IconEye} title="Feeds are for members who label">
          You can search and read the labels. An owner can make you an annotator.
        </Empty>
      )}
    </Page>
  );
}
