import { useRef, useState } from "react";

import clips from "../clips/clips.module.css";
import type { Binding } from "../keys/useKeys";
import { reveal } from "../ui/reveal";

/** The current card of a grid that has some. `onNearEnd` is the moment to load more. */
export function useGridCursor<T>(rows: T[], onNearEnd?: () => void) {
  const grid = useRef<HTMLDivElement>(null);
  // By position, so that the next frame moves up under the cursor when one is dropped.
  const [position, setPosition] = useState(0);
  const index = Math.min(position, rows.length - 1);
  function move(key: string) {
    const columns = getComputedStyle(grid.current!).gridTemplateColumns.split(" ").length;
    const to = index + { "←": -1, "→": 1, "↑": -columns, "↓": columns }[key]!;
    if (to >= rows.length - 2 * columns) onNearEnd?.();
    if (rows[to]) setPosition(to);
  }
  const moving: Binding = { keys: ["←", "→", "↑", "↓"], does: "Move", run: move, repeats: true };
  const cardProps = (at: number) => ({
    ref: at === index && position ? reveal : undefined,
    role: "listitem",
    className: clips.card,
    "aria-current": at === index,
  });
  return { grid, current: rows[index]!, moving, cardProps };
}
