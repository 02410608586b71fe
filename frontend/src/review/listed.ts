import type { InfiniteData } from "@tanstack/react-query";

import { queryClient } from "../api/cache";
import type { ReviewItem, ReviewPage } from "../api/types";

/** Changes items where they stand in the lists under review, which are not fetched again. */
export function changeListed(change: (item: ReviewItem) => ReviewItem): void {
  queryClient.setQueriesData<InfiniteData<ReviewPage>>(
    { queryKey: ["review"] },
    (data) =>
      data && { ...data, pages: data.pages.map((page) => ({ ...page, results: page.results.map(change) })) },
  );
}
