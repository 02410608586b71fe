import { useLocalStorage } from "@mantine/hooks";

/** How many clips make a row: a personal choice, shared by every grid. */
export function useColumns(): [number, (change: number) => void] {
  const [columns, setColumns] = useLocalStorage({
    key: "va:columns",
    defaultValue: 4,
    getInitialValueInEffect: false,
  });
  return [columns, (change) => setColumns(Math.min(8, Math.max(2, columns + change)))];
}
