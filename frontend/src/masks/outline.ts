import type { Rle } from "../api/types";

/** COCO's text holds five bits of a number in a character, with a sixth that says whether more follow. */
function runsOf(counts: string): number[] {
  const runs: number[] = [];
  let [number, unit] = [0, 1];
  for (const character of counts) {
    const code = character.charCodeAt(0) - 48;
    number += (code & 31) * unit;
    unit *= 32;
    if (code & 32) continue;
    // From the fourth on, a number is the difference from the last but one.
    runs.push(number - (code & 16 ? unit : 0) + (runs.length > 2 ? runs.at(-2)! : 0));
    [number, unit] = [0, 1];
  }
  return runs;
}

/** For each column, the rows at which the mask begins or ends. */
function columnsOf({ size, counts }: Rle): Map<number, number[]> {
  const [height, columns] = [size[0]!, new Map<number, number[]>()];
  let stop = 0;
  runsOf(counts).forEach((run, index) => {
    const start = stop;
    stop += run;
    for (let x = Math.floor(start / height); index % 2 && x * height < stop; x++) {
      if (!columns.has(x)) columns.set(x, []);
      columns.get(x)!.push(Math.max(start - x * height, 0), Math.min(stop - x * height, height));
    }
  });
  return columns;
}

/** An SVG path along the edges of a mask's pixels, to be filled by the even-odd rule. */
export function outlineOf(rle: Rle): string {
  const columns = columnsOf(rle);
  // Corners come in pairs down each line between two columns, and in pairs along each row.
  const corners: { x: number; y: number; across: number; passed?: boolean }[] = [];
  const open = new Map<number, number>();
  for (let x = 0; x <= rle.size[1]!; x++) {
    const rows = new Set(columns.get(x - 1));
    for (const y of columns.get(x) ?? []) if (!rows.delete(y)) rows.add(y);
    for (const y of [...rows].sort((a, b) => a - b)) {
      const across = open.get(y) ?? -1;
      if (open.delete(y)) corners[across]!.across = corners.length;
      else open.set(y, corners.length);
      corners.push({ x, y, across });
    }
  }
  let path = "";
  corners.forEach((first, start) => {
    if (first.passed) return;
    path += `M${first.x} ${first.y}`;
    for (let at = start; !corners[at]!.passed;) {
      const below = corners[at ^ 1]!;
      corners[at]!.passed = below.passed = true;
      at = below.across;
      path += `V${below.y}H${corners[at]!.x}`;
    }
    path += "Z";
  });
  return path;
}
