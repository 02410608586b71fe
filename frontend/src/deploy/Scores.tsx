import { Group, Text, Title } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";

import { HOLD_STILL } from "../api/cache";
import { api } from "../api/client";
import { paged, rowsOf } from "../api/paging";
import type { Version } from "../api/types";
import { ClipGrid } from "../clips/ClipGrid";
import { GridSkeleton } from "../clips/GridSkeleton";
import { useCursor } from "../clips/useCursor";
import { useUrlChoice } from "../ui/address";
import { Choice } from "../ui/Choice";
import { Loaded } from "../ui/states";

const VIEWS = [
  { value: "best", label: "Highest", query: { order: "-score" } },
  { value: "above", label: "Just over the threshold", query: { order: "score", decision: true } },
  { value: "below", label: "Just under", query: { order: "-score", decision: false } },
] as const;

function ScoreGrid({ version, view }: { version: Version; view: (typeof VIEWS)[number] }) {
  const query = { ...view.query, version: version.number, pictures: true, limit: 24 };
  const scores = useInfiniteQuery({
    ...HOLD_STILL,
    ...paged(["scores", version.id, view.value], (position) =>
      api.GET("/api/v1/concepts/{id}/scores/", {
        params: { path: { id: version.concept }, query: { ...query, ...position } },
      }),
    ),
  });
  const items = rowsOf(scores.data).map((row) => ({ ...row, clip: row.clip! }));
  const cursor = useCursor(items.map((row) => row.clip_id));
  return (
    <Loaded query={scores} waiting={<GridSkeleton />}>
      {() =>
        items.length ? (
          <ClipGrid
            items={items}
            cursor={cursor}
            pager={scores}
            decorate={(row) => ({ figure: `${row.score.toFixed(2)} ${row.decision ? "yes" : "no"}` })}
          />
        ) : (
          <Text size="sm" c="dimmed">
            No clip scores on this side of the threshold.
          </Text>
        )
      }
    </Loaded>
  );
}

export function Scores({ version }: { version: Version }) {
  const [view, setView] = useUrlChoice("scores", VIEWS);
  return (
    <>
      <Group justify="space-between" mt="xs">
        <Title order={2}>What clients get</Title>
        <Choice label="Scores" value={view} options={VIEWS} onChange={setView} />
      </Group>
      <ScoreGrid
        key={`${version.id}:${view}`}
        version={version}
        view={VIEWS.find(({ value }) => value === view)!}
      />
    </>
  );
}
