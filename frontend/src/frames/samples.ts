import { queryOptions, useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows, byId } from "../api/paging";

interface Address {
  video: number;
  frame?: number;
  /** The selected track's key. */
  track?: string;
  /** The selected mask's key. */
  mask?: string;
  step?: string;
}

function linkTo(editor: string, project: number, { video, frame = 0, ...more }: Address): string {
  const given = Object.entries(more).filter(([, value]) => value);
  return `/projects/${project}/frames/${editor}/${video}?${new URLSearchParams([["frame", String(frame)], ...given])}`;
}

export const editorLink = (project: number, address: Address) => linkTo("editor", project, address);
export const maskEditorLink = (project: number, address: Address) => linkTo("mask-editor", project, address);

/** All kept frames, by video and frame. Their number goes with the budget, not with the footage's length. */
export function keptQuery(id: number) {
  return queryOptions({
    queryKey: ["kept", id],
    queryFn: () =>
      allRows((position) =>
        api.GET("/api/v1/projects/{id}/samples/", {
          params: { path: { id }, query: { kept: true, limit: 1000, ...position } },
        }),
      ),
    staleTime: 300_000,
  });
}

export function useDecide() {
  return useMutation({
    mutationFn: ({ video, frame, kept }: { video: number; frame: number; kept: boolean }) =>
      api.POST("/api/v1/videos/{id}/samples/", { ...byId(video), body: { frames: [frame], kept } }),
    meta: { changes: ["samples", "kept", "sampling"] },
  });
}
