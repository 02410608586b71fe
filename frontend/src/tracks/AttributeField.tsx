import { NativeSelect, TextInput } from "@mantine/core";

interface Props {
  label: string;
  /** Empty: any text. */
  values: string[];
  value: string;
  onChange: (value: string) => void;
}

/** It gives up the focus after a change, so that the editor's keys work again. */
export function AttributeField({ label, values, value, onChange }: Props) {
  const set = (to: string) => to !== value && onChange(to);
  return values.length ? (
    <NativeSelect
      size="xs"
      label={label}
      data={[...new Set(["", ...values, value])]}
      value={value}
      onChange={({ target }) => {
        set(target.value);
        target.blur();
      }}
    />
  ) : (
    <TextInput
      key={value}
      size="xs"
      label={label}
      maxLength={1000}
      defaultValue={value}
      onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      onBlur={({ target }) => set(target.value)}
    />
  );
}
