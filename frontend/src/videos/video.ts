import { queryOptions } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { byId } from "../api/paging";

export function videoQuery(id: number) {
  return queryOptions({
    queryKey: ["video", id],
    queryFn: () => body(api.GET("/api/v1/videos/{id}/", byId(id))),
  });
}
