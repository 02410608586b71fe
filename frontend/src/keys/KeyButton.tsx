import { Button, Text, type ButtonProps } from "@mantine/core";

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
      pl={10}
      pr={7}
      aria-keyshortcuts={shortcut}
      rightSection={
        <Text component="kbd" fz={11} lh="16px" px={4} bd="1px solid" bdrs={3} aria-hidden>
          {shortcut}
        </Text>
      }
      // Focus stays where the keys are being used.
      onMouseDown={(event) => event.preventDefault()}
      {...props}
    />
  );
}
