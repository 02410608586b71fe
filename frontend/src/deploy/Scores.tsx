import { Group, Title } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useInfiniteQuery, useMutation } from "@tanstack/react-query";

import { HOLD_STILL } from "../api/cache";
import { api } from "../api/client";
import { byId, paged } from "../api/paging";
import type { Version } from "../api/types";
import { ScoredClips } from "../clips/ScoredClips";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useUrlChoice } from "../ui/address";
import { Choice } from "../ui/Choice";
import { count } from "../ui/format";

const VIEWS = [
  { value: "best", label: "Highest", query: { order: "-score" } },
  { value: "above", label: "Just over the threshold", query: { order: "score", decision: true } },
  { value: "below", label: "Just under", query: { order: "-score", decision: false } },
] as const;

function ReportWrong({ concept, rows }: { concept: number; rows: { clip_id: number; decision: boolean }[] }) {
  const { mutate } = useMutation({
    mutationFn: async (wrong: typeof rows) => {
      for (const { clip_id: clip, decision } of wrong) {
        await api.POST("/api/v1/concepts/{id}/reports/", {
          ...byId(concept),
          body: { clip, answer: decision ? "no" : "yes" },
        });
      }
    },
    onSuccess: (_, wrong) =>
      notifications.show({ message: `Sent ${count(wrong.length, "clip")} to the queue under Monitor.` }),
  });
  useKeys("Scores", [{ keys: ["W"], does: "Report as wrong", run: () => mutate(rows) }]);
  return (
    <KeyButton shortcut="W" onClick={() => mutate(rows)}>
      Report as wrong
    </KeyButton>
  );
}

export function Scores({ version }: { version: Version }) {
  const [view, setView] = useUrlChoice("scores", VIEWS);
  const { query } = VIEWS.find(({ value }) => value === view)!;
  const scores = useInfiniteQuery({
    ...HOLD_STILL,
    ...paged(["scores", version.id, view], (position) =>
      api.GET("/api/v1/concepts/{id}/scores/", {
        params: {
          path: { id: version.concept },
          query: { ...query, version: version.number, pictures: true, limit: 24, ...position },
        },
      }),
    ),
  });
  return (
    <>
      <Group justify="space-between" mt="xs">
        <Title order={2}>What clients get</Title>
        <Choice label="Scores" value={view} options={VIEWS} onChange={setView} />
      </Group>
      <ScoredClips
        key={`${version.id}:${view}`}
        query={scores}
        empty="No clip scores on this side of the threshold."
        decorate={(row) => ({ figure: `${row.score.toFixed(2)} ${row.decision ? "yes" : "no"}` })}
        actions={(rows) => <ReportWrong concept={version.concept} rows={rows} />}
      />
    </>
  );
}
