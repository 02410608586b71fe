import { Alert, Button, Center, Loader, Stack, Text, Title } from "@mantine/core";
import { IconAlertTriangle, type Icon } from "@tabler/icons-react";
import type { ReactNode } from "react";

export function Empty(props: { icon: Icon; title: string; children: ReactNode; action?: ReactNode }) {
  return (
    <Stack align="center" gap="xs" py={72} px="md" ta="center">
      <props.icon size={36} stroke={1.25} color="var(--mantine-color-dimmed)" />
      <Title order={2}>{props.title}</Title>
      <Text c="dimmed" size="sm" maw={460} mb={4}>
        {props.children}
      </Text>
      {props.action}
    </Stack>
  );
}

export function Failure({ error, retry }: { error: Error | null; retry?: () => unknown }) {
  if (!error) return null;
  return (
    <Alert color="red" icon={<IconAlertTriangle size={18} />} p="sm">
      {error.message}
      {retry && (
        <Button size="compact-xs" variant="default" ml="sm" onClick={() => retry()}>
          Try again
        </Button>
      )}
    </Alert>
  );
}

function Waiting() {
  return (
    <Center py={72} role="status" aria-label="Loading">
      <Loader size="sm" color="gray" />
    </Center>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: Error | null; refetch: () => unknown };
  waiting?: ReactNode;
  children: (data: T) => ReactNode;
}

/** A query's loading and error states. What has loaded stays up if a later refetch fails. */
export function Loaded<T>({ query, waiting = <Waiting />, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : waiting;
}

export interface Pager {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  isFetchNextPageError: boolean;
  error: Error | null;
  fetchNextPage: (options: { cancelRefetch: boolean }) => unknown;
}

export function showMore(pager: Pager): void {
  if (pager.hasNextPage) pager.fetchNextPage({ cancelRefetch: !pager.isFetchingNextPage });
}

export function More({ pager }: { pager: Pager }) {
  if (!pager.hasNextPage) return null;
  return (
    <Stack align="center" my="md" gap="xs">
      {pager.isFetchNextPageError && <Failure error={pager.error} />}
      <Button variant="default" size="xs" loading={pager.isFetchingNextPage} onClick={() => showMore(pager)}>
        Show more
      </Button>
    </Stack>
  );
}

export function Hint({ children }: { children: ReactNode }) {
  return (
    <Text size="sm" c="dimmed">
      {children}
    </Text>
  );
}

export function Fault({ children }: { children: ReactNode }) {
  return (
    <Text size="sm" c="var(--mantine-color-error)">
      {children}
    </Text>
  );
}
