import { IconSearch } from "@tabler/icons-react";
import { Fragment, type ReactNode } from "react";

import { GridSkeleton } from "../clips/GridSkeleton";
import { NoClips } from "../clips/NoClips";
import { Empty, Loaded } from "../ui/states";
import type { Search } from "./useSearch";

/** A search's states; `children` is its grid, started afresh for each search. */
export function SearchResults({ search, children }: { search: Search; children: ReactNode }) {
  if (!search.wanted) {
    return (
      <Empty icon={IconSearch} title="Search every clip">
        Say what can be seen, such as “a red car at night”, or drop a picture here. Point at a result to play
        it, and press L for more like it.
      </Empty>
    );
  }
  return (
    <Loaded query={search.query} waiting={<GridSkeleton />}>
      {() => (search.items.length ? <Fragment key={search.identity}>{children}</Fragment> : <NoClips />)}
    </Loaded>
  );
}
