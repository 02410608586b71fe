import { createContext, use } from "react";

import type { Answer, Item } from "../api/types";
import { useStore, type Store } from "../ui/store";
import { keyOf } from "./outbox";
import { useOutbox } from "./OutboxProvider";

type Change = { item: Item; answer: Answer | null }[];

export interface Undoable {
  clips: number[];
  undo: () => void;
}

/** What each key press did, oldest first. The workspace holds it, so undo reaches across its steps. */
export const UndoContext = createContext<Store<Undoable[]> | null>(null);

export type Answers = ReturnType<typeof useAnswers>;

/** Reads and gives one concept's answers, including those that the server has not confirmed yet. */
export function useAnswers(concept: number, source: string) {
  const outbox = useOutbox();
  const history = use(UndoContext)!;
  const done = useStore(history);
  const record = (step: Undoable) => history.set([...history.state, step]);

  const unsent = (item: Item) => outbox.state.unsent.get(keyOf(concept, item.clip.id));
  const labelOf = (item: Item) => outbox.label(concept, item.clip.id, item.label);
  function answerOf(item: Item): Answer | null {
    const opinion = item.second_opinion ? outbox.state.opinions.get(keyOf(concept, item.clip.id)) : null;
    return (unsent(item) ?? labelOf(item) ?? { answer: opinion }).answer ?? null;
  }

  function send(change: Change) {
    outbox.add(
      change.map(({ item, answer }) => {
        const revision = (unsent(item) ?? labelOf(item))?.revision ?? null;
        return { concept, clip: item.clip.id, answer, revision, source, second_opinion: item.second_opinion };
      }),
    );
  }

  return {
    answerOf,
    /** The label as saved, or null while a change to it is on its way. */
    savedLabel: (item: Item) => (unsent(item) ? null : labelOf(item)),
    saving: !outbox.state.outage && [...outbox.state.unsent.values()].some((entry) => !entry.refusal),
    canUndo: done.length > 0,
    record,
    give(items: Item[], answer: Answer | null) {
      // Repeating a rejected answer sends it back for another look; repeating a reported one ends the report.
      const changed = items.filter(
        (item) =>
          answerOf(item) !== answer ||
          labelOf(item)?.sign_off?.verdict === "rejected" ||
          source === "monitor",
      );
      if (!changed.length) return;
      const before = changed.map((item) => ({ item, answer: answerOf(item) }));
      record({ clips: changed.map((item) => item.clip.id), undo: () => send(before) });
      send(changed.map((item) => ({ item, answer })));
    },
    /** Returns the clips that were put back. */
    undo(): number[] {
      const last = history.state.at(-1);
      history.set(history.state.slice(0, -1));
      last?.undo();
      return last?.clips ?? [];
    },
  };
}
