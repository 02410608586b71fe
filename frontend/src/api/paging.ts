import { infiniteQueryOptions, type QueryKey } from "@tanstack/react-query";

import { body } from "./client";

interface Page {
  next?: string | null;
  results: unknown[];
}

/** Reads one page; `position` holds the query parameters of the previous page's `next` link. */
type ReadPage<P> = (position: object) => Promise<{ data?: P }>;

function positionAfter(page: Page): object | null {
  return page.next ? Object.fromEntries(new URL(page.next, location.href).searchParams) : null;
}

export function paged<P extends Page>(queryKey: QueryKey, read: ReadPage<P>) {
  return infiniteQueryOptions({
    queryKey,
    queryFn: ({ pageParam }) => body(read(pageParam)),
    initialPageParam: {},
    getNextPageParam: positionAfter,
  });
}

/** Every row of a list that is short by nature, such as projects or members. */
export async function allRows<P extends Page>(read: ReadPage<P>): Promise<P["results"]> {
  const rows: P["results"] = [];
  for (let position: object | null = {}; position;) {
    const page: P = await body(read(position));
    rows.push(...page.results);
    position = positionAfter(page);
  }
  return rows;
}

export function rowsOf<T>(data: { pages: { results: T[] }[] } | undefined): T[] {
  return data?.pages.flatMap((page) => page.results) ?? [];
}

/** The `params` of a route that takes only an id. */
export function byId(id: number) {
  return { params: { path: { id } } };
}
