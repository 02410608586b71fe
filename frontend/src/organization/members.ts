import { queryOptions, useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows } from "../api/paging";
import { useSession } from "../session/session";
import { nameOf } from "../ui/format";

export const membersQuery = queryOptions({
  queryKey: ["members"],
  queryFn: () => allRows((query) => api.GET("/api/v1/members/", { params: { query } })),
});

/** The members' user ids and names. A guest may not list them, and knows only their own. */
export function usePeople() {
  const { role, user } = useSession();
  const members = useQuery({ ...membersQuery, enabled: role !== "guest" }).data ?? [{ user }];
  return members.map(({ user }) => ({ id: user.id, name: nameOf(user) }));
}
