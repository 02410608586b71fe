import { Button, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";

import { Failure } from "./states";

interface Props {
  /** Shows its progress and error here; give it `meta.inline`. */
  mutation?: { isPending: boolean; error: Error | null };
  onSubmit: (field: (name: string) => string) => void;
  submit: string;
  danger?: boolean;
  children?: ReactNode;
}

/** A form of uncontrolled, named inputs. */
export function Form({ mutation, onSubmit, submit, danger, children }: Props) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const fields = new FormData(event.currentTarget);
        onSubmit((name) => (fields.get(name) ?? "") as string);
      }}
    >
      <Stack gap="sm">
        {children}
        <Failure error={mutation?.error ?? null} />
        <Group>
          <Button type="submit" color={danger ? "red" : undefined} loading={mutation?.isPending}>
            {submit}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
