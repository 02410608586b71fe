import { notifications } from "@mantine/notifications";
import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";

import { ApiError, isTransient } from "./client";

declare module "@tanstack/react-query" {
  interface Register {
    mutationMeta: {
      /** The screen shows this mutation's error itself, so no notification is needed. */
      inline?: boolean;
      /** The first words of the query keys that the mutation makes stale. */
      changes?: string[];
    };
  }
}

export async function refresh(...names: string[]): Promise<void> {
  await Promise.all(names.map((name) => queryClient.invalidateQueries({ queryKey: [name] })));
}

/** Reading the session again brings up the sign-in form in place of the screen. */
export function noticeSignOut(error: unknown): void {
  if (error instanceof ApiError && error.status === 401) void refresh("session");
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is often on this machine, so the browser's idea of being offline says nothing.
    queries: { networkMode: "always", retry: (count, error) => isTransient(error) && count < 2 },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({
    onError: (error, query) => {
      if (query.queryKey[0] !== "session") noticeSignOut(error);
    },
  }),
  mutationCache: new MutationCache({
    onSuccess: (_data, _variables, _result, mutation) => refresh(...(mutation.meta?.changes ?? [])),
    onError: (error, _variables, _result, mutation) => {
      noticeSignOut(error);
      if (!mutation.meta?.inline)
        notifications.show({ color: "red", title: "Not done", message: error.message });
    },
  }),
});

/** For lists that a person works through: nothing is refetched, so nothing moves under the cursor. */
export const HOLD_STILL = { staleTime: Infinity, gcTime: 0, refetchOnWindowFocus: false } as const;
