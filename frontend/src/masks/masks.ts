import { queryOptions } from "@tanstack/react-query";

import { queryClient } from "../api/cache";
import { api } from "../api/client";
import { allRows } from "../api/paging";
import type { Mask, MaskInput, MaskStart, ObjectClass, Rle } from "../api/types";
import type { Box } from "../tracks/keyframes";

/** All the work that leads to a mask's pixels. `window` asks for that region in place of the suggested one. */
export interface Recipe {
  start: MaskStart;
  inputs: MaskInput[];
  window?: Box;
}

type Facts = Pick<Mask, "frame" | "object_class" | "track" | "attributes">;

/** A mask as the person wants it. */
export type Draft = Facts & { shape: Recipe | Rle };
export type State = Facts & { rle: Rle };

export const isRecipe = (shape: Draft["shape"]) => "start" in shape;

export function factsOf({ frame, object_class, track, attributes }: Facts): Facts {
  return { frame, object_class, track, attributes };
}

export function maskName(objectClass: ObjectClass | undefined, id: number | undefined): string {
  return `${objectClass ? `${objectClass.name} mask` : "Mask"} ${id ?? "(new)"}`;
}

export function masksQuery(video: number, frame: number) {
  return queryOptions({
    queryKey: ["masks", video, frame],
    queryFn: () =>
      allRows((position) =>
        api.GET("/api/v1/videos/{id}/masks/", {
          params: { path: { id: video }, query: { frame, ...position } },
        }),
      ),
    staleTime: 2000,
  });
}

export async function showSaved(mask: Mask): Promise<void> {
  const { queryKey } = masksQuery(mask.video_id, mask.frame);
  // A list that was asked for before the save would bring the old mask back.
  const overtaken = queryClient.isFetching({ queryKey });
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, (rows) =>
    rows
      ?.filter(({ id }) => id !== mask.id)
      .concat(mask.deleted ? [] : [mask])
      .sort((a, b) => a.id - b.id),
  );
  if (overtaken) void queryClient.invalidateQueries({ queryKey });
}
