import { useQuery } from "@tanstack/react-query";

import type { Mask, ObjectClass, Rle } from "../api/types";
import type { Viewer } from "../editor/useViewer";
import { useMaskOutbox } from "../labels/OutboxProvider";
import { useClasses } from "../tracks/classes";
import { factsOf, isRecipe, maskName, masksQuery, type Draft } from "./masks";
import type { MaskEdit, Work } from "./outbox";

const POLL_MS = 20_000;

/** A mask as the person should see it, with their unsent edits. */
export interface ShownMask {
  key: string;
  name: string;
  color: string;
  objectClass: ObjectClass | undefined;
  draft: Draft;
  saved: Mask | undefined;
  /** Undefined until its first guess has come. */
  rle: Rle | undefined;
  /** The answer that `rle` comes from, while the mask is being refined. */
  work: Work | undefined;
  /** The worker has yet to answer the last input. */
  waiting: boolean;
  refusal: string | undefined;
}

function draftOf(saved: Mask, work: Work | undefined): Draft {
  return { ...factsOf(saved), shape: work?.step.rle.counts === saved.rle.counts ? work.recipe : saved.rle };
}

function progressOf({ shape }: Draft, saved: Mask | undefined, last: Work | undefined) {
  if (!isRecipe(shape)) return { rle: shape, work: undefined, waiting: false };
  const work = last?.recipe.start === shape.start ? last : undefined;
  return { rle: work?.step.rle ?? saved?.rle, work, waiting: work?.recipe !== shape };
}

export function useMasks({ video, scene, playing }: Viewer) {
  const query = useQuery({
    ...masksQuery(video.id, scene.frame),
    refetchInterval: POLL_MS,
    enabled: !playing,
  });
  const classes = useClasses().data;
  const outbox = useMaskOutbox();

  const saved = new Map(query.data?.map((mask) => [mask.key, mask]));
  const unsent = new Map<string, MaskEdit>(outbox.on(video.id, scene.frame).map((edit) => [edit.key, edit]));
  const masks = [...new Set([...saved.keys(), ...unsent.keys()])].flatMap((key): ShownMask[] => {
    const [mask, edit, work] = [saved.get(key), unsent.get(key), outbox.workOn(video.id, key)];
    const draft = edit ? edit.wanted : draftOf(mask!, work);
    if (!draft) return [];
    const objectClass = classes?.find(({ id }) => id === draft.object_class);
    const look = { name: maskName(objectClass, mask?.id), color: objectClass?.color ?? "#adb5bd" };
    return [
      {
        key,
        ...look,
        objectClass,
        draft,
        saved: mask,
        refusal: edit?.refusal,
        ...progressOf(draft, mask, work),
      },
    ];
  });
  const isEmptied = (key: string) => outbox.workOn(video.id, key)?.step.area === 0;
  return { masks, ready: scene.ready && query.data !== undefined, query, isEmptied };
}
