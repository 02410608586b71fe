import { useState } from "react";

export type Cursor = ReturnType<typeof useCursor>;

/**
 * The current clip and the selection, held by clip id so that a growing list disturbs neither.
 *
 * The pointer and the arrow keys move the same cursor: the clip that plays is the clip that a key answers.
 */
export function useCursor(ids: number[]) {
  // `after` waits just past a clip for whatever is appended next. `follow` scrolls the clip into view.
  const [place, setPlace] = useState<{ id: number; after?: boolean; follow?: boolean } | null>(null);
  const [picked, setPicked] = useState<ReadonlySet<number>>(new Set());
  const [anchor, setAnchor] = useState<number | null>(null);

  const found = place ? ids.indexOf(place.id) : -1;
  const index = found < 0 ? 0 : Math.min(found + (place?.after ? 1 : 0), ids.length - 1);
  const id = ids[index];
  const selected = ids.filter((other) => picked.has(other));

  function select(chosen: number[]) {
    setPicked(new Set(chosen));
    setAnchor(null);
  }

  return {
    id,
    index,
    /** Whether the last clip has been dealt with and the next has not arrived. */
    waiting: Boolean(place?.after) && found === ids.length - 1,
    touched: place !== null,
    follow: place?.follow ?? false,
    picked,
    selected,
    select,
    /** What a key acts on: the selection, or else the current clip. */
    targets: selected.length || id === undefined ? selected : [id],
    point(to: number) {
      if (place?.id !== to || place.follow) setPlace({ id: to });
    },
    moveTo: (to: number) => setPlace({ id: to, follow: true }),
    /** Clears the selection and goes on to the first clip after `done` that is still `open`. */
    advance(done: number[], open: (id: number) => boolean) {
      const later = ids.slice(ids.indexOf(done.at(-1)!) + 1);
      const next = later.find(open);
      setPlace(
        next === undefined ? { id: ids.at(-1)!, after: true, follow: true } : { id: next, follow: true },
      );
      select([]);
    },
    toggle(target: number) {
      setPicked(
        new Set(picked.has(target) ? selected.filter((other) => other !== target) : [...selected, target]),
      );
      setAnchor(target);
    },
    extendTo(target: number) {
      const from = anchor !== null && ids.includes(anchor) ? anchor : (id ?? target);
      const ends = [ids.indexOf(from), ids.indexOf(target)];
      setPicked(new Set(ids.slice(Math.min(...ends), Math.max(...ends) + 1)));
      setAnchor(from);
    },
  };
}
