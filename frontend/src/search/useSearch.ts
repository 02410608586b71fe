import { useInfiniteQuery } from "@tanstack/react-query";
import { useLocation, useSearchParams } from "react-router";

import { HOLD_STILL } from "../api/cache";
import { api, body } from "../api/client";
import { byId, rowsOf } from "../api/paging";
import type { Item } from "../api/types";
import { distinctClips } from "../clips/distinctClips";

export type Wanted = { text: string } | { clip: number } | { picture: File };
export type Search = ReturnType<typeof useSearch>;

type Hit = Omit<Item, "label">;

const PAGE = 24;

function asForm(picture: File, offset: number): FormData {
  const form = new FormData();
  form.set("picture", picture);
  form.set("limit", String(PAGE));
  form.set("offset", String(offset));
  return form;
}

/** The search that the URL describes. A picture cannot be in a URL, so it rides in the history entry. */
export function useSearch(within: "projects" | "concepts", id: number, fallbackText = "") {
  const [params, setParams] = useSearchParams();
  const location = useLocation();
  const picture = location.state instanceof File ? location.state : null;
  const clip = Number(params.get("clip"));
  const text = params.get("q") ?? fallbackText;
  const wanted: Wanted | null = picture ? { picture } : clip ? { clip } : text ? { text } : null;
  // Every submission is a new history entry, so asking again also finds clips embedded since.
  const identity = location.key;

  const query = useInfiniteQuery({
    ...HOLD_STILL,
    queryKey: ["search", within, id, identity],
    enabled: wanted !== null,
    initialPageParam: 0,
    queryFn: ({ pageParam: offset }) =>
      body(
        api.POST(`/api/v1/${within}/{id}/search/`, {
          ...byId(id),
          body: { ...(clip ? { clip } : { text }), limit: PAGE, offset },
          ...(picture && { bodySerializer: () => asForm(picture, offset) }),
        }),
      ),
    getNextPageParam: (page, _pages, offset) => (page.results.length === PAGE ? offset + PAGE : null),
  });

  return {
    wanted,
    identity,
    query,
    items: distinctClips(rowsOf<Hit>(query.data).map((hit): Item => ({ label: null, ...hit }))),
    byText: (q: string) => setParams({ q }),
    byPicture: (file: File) => setParams({}, { state: file }),
  };
}
