import { Title } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";

import { HOLD_STILL } from "../api/cache";
import { api } from "../api/client";
import { byId, paged, rowsOf } from "../api/paging";
import type { QueueItem } from "../api/types";
import { GridSkeleton } from "../clips/GridSkeleton";
import { useConcept } from "../concepts/concept";
import { useAnswers } from "../labels/useAnswers";
import { ReviewGrid } from "../review/ReviewGrid";
import { Hint, Loaded } from "../ui/states";

function reasonFor({ report }: QueueItem): string {
  if (!report) return "Near the threshold";
  const claim = report.answer ? `says ${report.answer}` : "says it is wrong";
  return `${report.reporter} ${claim}${report.note && `: “${report.note}”`}`;
}

export function Queue() {
  const { id } = useConcept();
  const answers = useAnswers(id, "monitor");
  const queue = useInfiniteQuery({
    ...HOLD_STILL,
    ...paged(["review", id, "queue"], () => api.GET("/api/v1/concepts/{id}/queue/", byId(id))),
  });
  const items = rowsOf(queue.data);
  return (
    <>
      <div>
        <Title order={2} mt="xs">
          Clips to check
        </Title>
        <Hint>
          Clips that clients report as wrong, then new ones that the version is unsure of: at most 30. One
          leaves the queue when it is answered here or signed off.
        </Hint>
      </div>
      <Loaded query={queue} waiting={<GridSkeleton />}>
        {() =>
          items.length ? (
            <ReviewGrid
              items={items}
              answers={answers}
              decorate={(item) => ({ figure: item.score?.toFixed(2), note: <b>{reasonFor(item)}</b> })}
            />
          ) : (
            <Hint>There is nothing to check now.</Hint>
          )
        }
      </Loaded>
    </>
  );
}
