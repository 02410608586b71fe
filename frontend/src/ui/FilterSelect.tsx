import { NativeSelect } from "@mantine/core";

interface Props<T> {
  label: string;
  value: T;
  options: readonly { value: T; label: string }[];
  onChange: (value: T) => void;
}

/** One of many, in a row of filters. */
export function FilterSelect<T extends string>({ label, value, options, onChange }: Props<T>) {
  return (
    <NativeSelect
      size="xs"
      maw={180}
      aria-label={label}
      data={options}
      value={value}
      onChange={(event) => onChange(event.target.value as T)}
    />
  );
}

/** Options whose values are ids, after a first that stands for all of them. */
export function idOptions(all: string, rows: { id: number; name: string }[] = []) {
  return [{ value: "", label: all }, ...rows.map(({ id, name }) => ({ value: String(id), label: name }))];
}
