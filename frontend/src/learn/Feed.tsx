import { Button } from "@mantine/core";
import { IconChecks } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link } from "react-router";

import { HOLD_STILL } from "../api/cache";
import { api, body, isTransient } from "../api/client";
import { byId, rowsOf } from "../api/paging";
import type { FeedName } from "../api/types";
import { distinctClips } from "../clips/distinctClips";
import { GridSkeleton } from "../clips/GridSkeleton";
import { NoClips } from "../clips/NoClips";
import { useColumns } from "../clips/useColumns";
import { useCursor } from "../clips/useCursor";
import { useConcept } from "../concepts/concept";
import { AnswerGrid } from "../labels/AnswerGrid";
import { useAnswers } from "../labels/useAnswers";
import { useProject } from "../projects/project";
import { Empty, Loaded } from "../ui/states";

/** Unanswered clips left when more are fetched: enough to hide the wait, few enough to keep the feed fresh. */
const LOOK_AHEAD = 2;
const RETRY_MS = 3000;

/** A feed only grows: each new row comes from the latest draft, and nothing on screen is replaced. */
export function Feed({ feed, rows }: { feed: FeedName; rows: number }) {
  const project = useProject();
  const concept = useConcept();
  const answers = useAnswers(concept.id, feed);
  const [columns] = useColumns();

  const query = useInfiniteQuery({
    ...HOLD_STILL,
    queryKey: ["feed", concept.id, feed, rows],
    initialPageParam: { limit: Math.max(2, rows) * columns, exclude: [] as number[] },
    queryFn: ({ pageParam }) =>
      body(api.POST("/api/v1/concepts/{id}/feed/", { ...byId(concept.id), body: { feed, ...pageParam } })),
    getNextPageParam: (last, pages) => {
      if (!last.results.length) return null;
      const unsaved = rowsOf({ pages }).filter((item) => !answers.savedLabel(item)?.answer);
      return { limit: rows * columns, exclude: unsaved.map((item) => item.clip.id) };
    },
  });
  // With no answers to learn from, a draft's scores give only an order.
  const items = distinctClips(
    query.data?.pages.flatMap(({ results, draft }) =>
      draft.labels ? results : results.map((item) => ({ ...item, score: null })),
    ) ?? [],
  );
  const cursor = useCursor(items.map((item) => item.clip.id));

  // Clips that the cursor has passed over do not count, or leaving three unanswered would stall the feed.
  const unanswered = items.filter(
    (item, index) => (!cursor.follow || index >= cursor.index) && answers.answerOf(item) === null,
  );
  const { fetchNextPage, error } = query;
  const due =
    query.hasNextPage &&
    !query.isFetching &&
    !answers.saving &&
    unanswered.length <= LOOK_AHEAD &&
    (!error || isTransient(error));
  useEffect(() => {
    if (!due) return;
    const timer = setTimeout(() => void fetchNextPage({ cancelRefetch: false }), error ? RETRY_MS : 0);
    return () => clearTimeout(timer);
  }, [due, error, fetchNextPage, query.dataUpdatedAt]);

  const finished = (
    <Empty
      icon={IconChecks}
      title="Every clip has an answer"
      action={
        <Button component={Link} to="../review">
          Review the labels
        </Button>
      }
    >
      There is nothing left to ask in this project.
    </Empty>
  );
  return (
    <Loaded query={query} waiting={<GridSkeleton />}>
      {() => {
        if (!items.length) return project.clip_count ? finished : <NoClips />;
        return <AnswerGrid items={items} cursor={cursor} answers={answers} pager={query} />;
      }}
    </Loaded>
  );
}
