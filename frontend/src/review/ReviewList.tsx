import { Button } from "@mantine/core";
import { IconChecklist } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { HOLD_STILL } from "../api/cache";
import { api, body } from "../api/client";
import { rowsOf } from "../api/paging";
import type { Answer, Label, ReviewItem, Verdict } from "../api/types";
import { distinctClips } from "../clips/distinctClips";
import { GridSkeleton } from "../clips/GridSkeleton";
import { useConcept } from "../concepts/concept";
import { isDisputed } from "../labels/marks";
import { useAnswers } from "../labels/useAnswers";
import { count, percent } from "../ui/format";
import { Empty, Hint, Loaded } from "../ui/states";
import { ReviewGrid } from "./ReviewGrid";

interface Filter {
  answer?: Answer;
  status?: Verdict | "unsigned" | "disputed";
  author?: number;
  not_author?: number;
  video?: number;
  order: "mistakes" | "newest";
}

const PAGE = 24;

function matches(label: Label | null, filter: Filter): boolean {
  if (!label?.answer) return false;
  const held = {
    answer: label.answer,
    status:
      filter.status === "disputed" && isDisputed(label)
        ? "disputed"
        : (label.sign_off?.verdict ?? "unsigned"),
    author: label.author.id,
  };
  if ((filter.status && label.answer === "skip") || held.author === filter.not_author) return false;
  return (["answer", "status", "author"] as const).every((key) => !filter[key] || filter[key] === held[key]);
}

/** Edited and signed labels stay where they are, until the list is asked for again. */
export function ReviewList({ filter, round }: { filter: Filter; round: number }) {
  const { id, counts } = useConcept();
  const answers = useAnswers(id, "review");
  const query = useInfiniteQuery({
    ...HOLD_STILL,
    queryKey: ["review", id, filter, round],
    initialPageParam: 0,
    queryFn: ({ pageParam: offset }) =>
      body(
        api.GET("/api/v1/concepts/{id}/labels/", {
          params: { path: { id }, query: { ...filter, limit: PAGE, offset } },
        }),
      ),
    // Those that no longer match have left the server's list, so they must not count towards the offset.
    getNextPageParam: (last, pages) =>
      last.next ? rowsOf({ pages }).filter((item) => matches(answers.savedLabel(item), filter)).length : null,
    // Answers given a moment ago belong in the list.
    enabled: ({ state }) => state.data !== undefined || !answers.saving,
  });
  const items = distinctClips(rowsOf(query.data));

  function showDoubt(item: ReviewItem) {
    const edited = answers.savedLabel(item)?.revision !== item.label?.revision;
    return { figure: item.doubt === null || edited ? undefined : `doubt ${percent(item.doubt)}` };
  }

  const empty =
    counts.yes + counts.no + counts.skip ? (
      <Empty icon={IconChecklist} title="No labels match">
        Change the filters to see more.
      </Empty>
    ) : (
      <Empty
        icon={IconChecklist}
        title="Nothing to review yet"
        action={
          <Button component={Link} to="../search">
            Start with a search
          </Button>
        }
      >
        Every clip that gets an answer is listed here, likely mistakes first.
      </Empty>
    );
  return (
    <Loaded query={query} waiting={<GridSkeleton />}>
      {({ pages }) =>
        items.length ? (
          <>
            <Hint>
              {items.length} of {count(pages[0]!.count, "label")}. Doubt is how strongly the other labels
              disagree with one.
            </Hint>
            <ReviewGrid items={items} answers={answers} pager={query} decorate={showDoubt} />
          </>
        ) : (
          empty
        )
      }
    </Loaded>
  );
}
