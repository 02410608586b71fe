import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { startOver } from "./session";

export function useSignOut(): () => void {
  const { mutate } = useMutation({ mutationFn: () => api.DELETE("/api/v1/session/"), onSuccess: startOver });
  return () => mutate();
}
