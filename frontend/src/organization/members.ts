import { queryOptions } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows } from "../api/paging";

export const membersQuery = queryOptions({
  queryKey: ["members"],
  queryFn: () => allRows((query) => api.GET("/api/v1/members/", { params: { query } })),
});
