import { refresh } from "../api/cache";
import { api, body, problemOf } from "../api/client";
import { DurableOutbox, isRefusal, patience, type Refusable } from "../api/durable";
import { byId } from "../api/paging";
import type { Answer, Label } from "../api/types";

export interface Unsent extends Refusable {
  concept: number;
  clip: number;
  answer: Answer | null;
  /** The revision that the person was looking at. */
  revision: number | null;
  source: string;
  /** Given blind, beside another member's label. */
  second_opinion?: boolean;
  /** Answers that went out for this clip without a reply; the server may hold any of them. */
  attempted: (Answer | null)[];
}

interface Replies {
  /** Labels from the server's replies, which are newer than those in lists fetched earlier. */
  saved: ReadonlyMap<string, Label | null>;
  /** Saved second opinions, of which the server shows nothing. */
  opinions: ReadonlyMap<string, Answer | null>;
}

interface Reply {
  clip: number;
  label: Label | null;
}

const BATCH = 200;

export const keyOf = (concept: number, clip: number) => `${concept}:${clip}`;

/** One member's answers on their way to the server. */
export class Outbox extends DurableOutbox<Unsent, Replies> {
  constructor(
    private readonly user: number,
    organization: number,
    private readonly onOverruled: (outbox: Outbox, lost: Unsent[]) => void,
  ) {
    super(`va:answer:${user}:${organization}:`, { saved: new Map(), opinions: new Map() });
  }

  /** The newest label known for a clip that a list gave with the label `listed`. */
  label(concept: number, clip: number, listed: Label | null): Label | null {
    const saved = this.state.saved.get(keyOf(concept, clip));
    return saved && saved.revision > (listed?.revision ?? 0) ? saved : listed;
  }

  add(answers: Omit<Unsent, "attempted">[]): void {
    this.write(
      answers.map((given) => ({
        ...given,
        attempted: this.state.unsent.get(keyOf(given.concept, given.clip))?.attempted ?? [],
      })),
    );
    void this.send();
  }

  protected keyOf({ concept, clip }: Unsent): string {
    return keyOf(concept, clip);
  }

  protected nextBatch(due: Unsent[]): Unsent[] {
    return due
      .filter(({ concept, source }) => concept === due[0]!.concept && source === due[0]!.source)
      .slice(0, BATCH);
  }

  protected async post(batch: Unsent[]): Promise<void> {
    const { concept, source } = batch[0]!;
    const answers = batch.map(({ clip, answer, revision, second_opinion }) => ({
      clip,
      answer,
      revision,
      second_opinion,
    }));
    this.write(
      batch.map((entry) => ({ ...entry, attempted: [...new Set([...entry.attempted, entry.answer])] })),
    );
    try {
      const request = { ...byId(concept), body: { source, answers }, signal: patience() };
      const { results } = await body(api.POST("/api/v1/concepts/{id}/labels/", request));
      const opinions = new Map(this.state.opinions);
      for (const { clip, answer, second_opinion } of batch)
        if (second_opinion) opinions.set(keyOf(concept, clip), answer);
      this.set({ ...this.state, opinions });
      this.settle(concept, results);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const stale = problemOf<{ conflicts: Reply[] }>(error, "stale");
      if (stale) return this.settle(concept, stale.conflicts);
      await this.isolate(batch, error);
    }
  }

  /** Compares what the server holds with what is wanted, which may have changed while the request was out. */
  private settle(concept: number, replies: Reply[]): void {
    const saved = new Map(this.state.saved);
    const [done, again, lost]: [Unsent[], Unsent[], Unsent[]] = [[], [], []];
    for (const { clip, label } of replies) {
      const key = keyOf(concept, clip);
      saved.set(key, label);
      const entry = this.state.unsent.get(key);
      if (!entry) continue;
      const held = (entry.second_opinion ? this.state.opinions.get(key) : label?.answer) ?? null;
      const rebased = { ...entry, revision: label?.revision ?? null, attempted: [] };
      if (held === entry.answer) done.push(entry);
      else if (!label || held === null || (label.author.id === this.user && entry.attempted.includes(held)))
        again.push(rebased);
      else lost.push(rebased);
    }
    this.set({ ...this.state, saved });
    this.write(again, [...done, ...lost]);
    if (lost.length) this.onOverruled(this, lost);
    void refresh("concept", "history", "agreement");
  }
}
