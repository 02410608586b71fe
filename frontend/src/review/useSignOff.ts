import { mutationOptions, useMutation } from "@tanstack/react-query";

import { api, isTransient } from "../api/client";
import type { Item, Label, Verdict } from "../api/types";
import type { Answers } from "../labels/useAnswers";
import { useSession } from "../session/session";
import { changeListed } from "./listed";

interface Decision {
  revisions: number[];
  verdict: Verdict | null;
  comment: string;
}

export const signOffOptions = mutationOptions({
  mutationFn: (decision: Decision) => api.POST("/api/v1/sign-offs/", { body: decision }),
  // One at a time, so that an undo cannot overtake what it undoes.
  scope: { id: "sign-off" },
  retry: (count, error) => isTransient(error) && count < 3,
});

function showInLists(revisions: number[], sign_off: Label["sign_off"]): void {
  changeListed((item) =>
    item.label && revisions.includes(item.label.revision)
      ? { ...item, label: { ...item.label, sign_off } }
      : item,
  );
}

export function useSignOff(answers: Answers) {
  const { user } = useSession();
  const { mutate } = useMutation({
    ...signOffOptions,
    onSuccess: (_reply, { revisions, verdict, comment }) =>
      showInLists(
        revisions,
        verdict && { verdict, comment, reviewer: user, created_at: new Date().toISOString() },
      ),
    meta: { changes: ["concept", "history", "project"] },
  });

  function restore(labels: Label[]) {
    for (const alike of Map.groupBy(
      labels,
      ({ sign_off }) => `${sign_off?.verdict}:${sign_off?.comment}`,
    ).values()) {
      const { verdict = null, comment = "" } = alike[0]!.sign_off ?? {};
      mutate({ revisions: alike.map((label) => label.revision), verdict, comment });
    }
  }

  return {
    /** Only a second person signs off, and only a yes or a no. */
    maySign: (item: Item): boolean => {
      const label = answers.savedLabel(item);
      return (
        label !== null && label.author.id !== user.id && (label.answer === "yes" || label.answer === "no")
      );
    },
    sign: (items: Item[], verdict: Verdict, comment = "") => {
      const labels = items.map((item) => answers.savedLabel(item)!);
      answers.record({ clips: items.map((item) => item.clip.id), undo: () => restore(labels) });
      mutate({ revisions: labels.map((label) => label.revision), verdict, comment });
    },
  };
}
