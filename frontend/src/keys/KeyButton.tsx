import { Button, Kbd, type ButtonProps } from "@mantine/core";

interface Props extends ButtonProps {
  shortcut: string;
  onClick: () => void;
}

/** A button that teaches its key. */
export function KeyButton({ shortcut, ...props }: Props) {
  return (
    <Button
      size="xs"
      variant="default"
      aria-keyshortcuts={shortcut}
      rightSection={
        <Kbd size="xs" aria-hidden>
          {shortcut}
        </Kbd>
      }
      // Focus stays where the keys are being used.
      onMouseDown={(event) => event.preventDefault()}
      {...props}
    />
  );
}
