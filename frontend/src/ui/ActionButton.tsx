import { Button, type ButtonProps } from "@mantine/core";

interface Props extends ButtonProps {
  mutation: { mutate: () => void; isPending: boolean };
}

export function ActionButton({ mutation, ...props }: Props) {
  return (
    <Button
      size="xs"
      variant="default"
      loading={mutation.isPending}
      onClick={() => mutation.mutate()}
      {...props}
    />
  );
}
