import { clamp, useLocalStorage } from "@mantine/hooks";

/** How many clips make a row: a personal choice, shared by every grid. */
export function useColumns(): [number, (change: number) => void] {
  const [columns, setColumns] = useLocalStorage({
    key: "va:columns",
    defaultValue: clamp(Math.round(innerWidth / 380), 2, 6),
    getInitialValueInEffect: false,
  });
  return [columns, (change) => setColumns(clamp(columns + change, 2, 8))];
}
