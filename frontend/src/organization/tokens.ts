import { useMutation } from "@tanstack/react-query";

import { api, body } from "../api/client";
import type { NewToken } from "../api/types";

export function useCreateToken() {
  return useMutation({
    mutationFn: (token: NewToken) => body(api.POST("/api/v1/tokens/", { body: token })),
    meta: { inline: true, changes: ["tokens"] },
  });
}
