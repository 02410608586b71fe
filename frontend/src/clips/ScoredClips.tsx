import type { InfiniteData, UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { rowsOf } from "../api/paging";
import type { Clip } from "../api/types";
import { Hint, Loaded } from "../ui/states";
import type { Decoration } from "./ClipCard";
import { ClipGrid } from "./ClipGrid";
import { GridSkeleton } from "./GridSkeleton";
import { useCursor } from "./useCursor";

interface Props<T> {
  /** Pages of a scores route, asked for with `pictures`. */
  query: UseInfiniteQueryResult<InfiniteData<{ results: T[] }>>;
  decorate: (row: T) => Decoration;
  empty: string;
  /** Buttons that act on the current or the selected rows. */
  actions?: (targets: T[]) => ReactNode;
}

export function ScoredClips<T extends { clip?: Clip }>({ query, decorate, empty, actions }: Props<T>) {
  const items = rowsOf(query.data).map((row) => ({ ...row, clip: row.clip! }));
  const cursor = useCursor(items.map(({ clip }) => clip.id));
  const targets = items.filter(({ clip }) => cursor.targets.includes(clip.id));
  return (
    <Loaded query={query} waiting={<GridSkeleton />}>
      {() =>
        items.length ? (
          <ClipGrid
            items={items}
            cursor={cursor}
            pager={query}
            decorate={decorate}
            actions={actions?.(targets)}
          />
        ) : (
          <Hint>{empty}</Hint>
        )
      }
    </Loaded>
  );
}
