import { Table, VisuallyHidden } from "@mantine/core";

export function Headings({ names }: { names: string[] }) {
  return (
    <Table.Thead>
      <Table.Tr>
        {names.map((name) => (
          <Table.Th key={name} fw={500} c="dimmed">
            {name || <VisuallyHidden>Actions</VisuallyHidden>}
          </Table.Th>
        ))}
      </Table.Tr>
    </Table.Thead>
  );
}
