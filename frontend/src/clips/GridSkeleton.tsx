import { SimpleGrid, Skeleton } from "@mantine/core";

import { useColumns } from "./useColumns";

export function GridSkeleton() {
  const [columns] = useColumns();
  return (
    <SimpleGrid cols={columns} spacing={10} role="status" aria-label="Loading">
      {Array.from({ length: 2 * columns }, (_, index) => (
        <Skeleton key={index} style={{ aspectRatio: "16 / 10.5" }} />
      ))}
    </SimpleGrid>
  );
}
