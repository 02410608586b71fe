import { Button } from "@mantine/core";

interface Props<T> {
  label: string;
  value: T;
  options: readonly { value: T; label: string }[];
  onChange: (value: T) => void;
}

/** One of a few. Plain buttons, since radio buttons would take the arrow keys from the clip grid. */
export function Choice<T extends string>({ label, value, options, onChange }: Props<T>) {
  return (
    <Button.Group aria-label={label}>
      {options.map((option) => (
        <Button
          key={option.value}
          size="xs"
          variant={option.value === value ? "filled" : "default"}
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </Button>
      ))}
    </Button.Group>
  );
}
