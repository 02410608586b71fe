import { noticeSignOut, refresh } from "../api/cache";
import { api, ApiError, body, isTransient, problemOf } from "../api/client";
import { byId } from "../api/paging";
import type { Answer, Label } from "../api/types";
import { Store } from "../ui/store";

export interface Unsent {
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
  /** Why the server will not take it. It then waits for the person to retry or discard it. */
  refusal?: string;
}

interface State {
  unsent: ReadonlyMap<string, Unsent>;
  /** Labels from the server's replies, which are newer than those in lists fetched earlier. */
  saved: ReadonlyMap<string, Label | null>;
  /** Saved second opinions, of which the server shows nothing. */
  opinions: ReadonlyMap<string, Answer | null>;
  /** Why nothing gets through at present. */
  outage: Error | null;
}

interface Reply {
  clip: number;
  label: Label | null;
}

const BATCH = 200;
const RETRY_MS = 2000;
const TIMEOUT_MS = 15_000;

export const keyOf = (concept: number, clip: number) => `${concept}:${clip}`;

/**
 * One member's answers on their way to the server.
 *
 * An answer shows at once, and stays in localStorage until the server has it or the person discards it.
 * Each has a storage key of its own, so that two tabs never overwrite each other's.
 */
export class Outbox extends Store<State> {
  private readonly prefix: string;
  private running = false;
  private sending = false;

  constructor(
    private readonly user: number,
    organization: number,
    private readonly onOverruled: (outbox: Outbox, lost: Unsent[]) => void,
  ) {
    super({ unsent: new Map(), saved: new Map(), opinions: new Map(), outage: null });
    this.prefix = `va:answer:${user}:${organization}:`;
  }

  /** Sends what an earlier visit left, then each answer as it comes. Returns how to stop. */
  start(): () => void {
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    this.write(stored.map((key) => JSON.parse(localStorage.getItem(key)!) as Unsent));
    this.running = true;
    this.retry();
    const timer = setInterval(() => void this.send(), RETRY_MS);
    return () => {
      this.running = false;
      clearInterval(timer);
    };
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

  retry(): void {
    this.write(this.refused().map((entry) => ({ ...entry, refusal: undefined })));
    void this.send();
  }

  discardRefused(): void {
    this.write([], this.refused());
  }

  refused(): Unsent[] {
    return [...this.state.unsent.values()].filter((entry) => entry.refusal);
  }

  private async send(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    try {
      for (let batch = this.nextBatch(); this.running && batch.length; batch = this.nextBatch()) {
        await this.post(batch);
      }
    } catch (error) {
      noticeSignOut(error);
      this.set({ ...this.state, outage: error as Error });
    } finally {
      this.sending = false;
    }
  }

  private nextBatch(): Unsent[] {
    const due = [...this.state.unsent.values()].filter((entry) => !entry.refusal);
    return due
      .filter(({ concept, source }) => concept === due[0]!.concept && source === due[0]!.source)
      .slice(0, BATCH);
  }

  /** Throws only when the same request is worth repeating later. */
  private async post(batch: Unsent[]): Promise<void> {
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
      const request = {
        ...byId(concept),
        body: { source, answers },
        signal: AbortSignal.timeout(TIMEOUT_MS),
      };
      const { results } = await body(api.POST("/api/v1/concepts/{id}/labels/", request));
      const opinions = new Map(this.state.opinions);
      for (const { clip, answer, second_opinion } of batch)
        if (second_opinion) opinions.set(keyOf(concept, clip), answer);
      this.set({ ...this.state, opinions });
      this.settle(concept, results);
    } catch (error) {
      if (!(error instanceof ApiError) || isTransient(error) || error.status === 401) throw error;
      const stale = problemOf<{ conflicts: Reply[] }>(error, "stale");
      if (stale) return this.settle(concept, stale.conflicts);
      // One bad answer, say for a video deleted since, must not hold up the rest.
      if (batch.length > 1) for (const entry of batch) await this.post([this.latest(entry)]);
      else this.write([{ ...this.latest(batch[0]!), refusal: error.message }]);
    }
  }

  private latest(entry: Unsent): Unsent {
    return this.state.unsent.get(keyOf(entry.concept, entry.clip)) ?? entry;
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
    this.set({ ...this.state, saved, outage: null });
    this.write(again, [...done, ...lost]);
    if (lost.length) this.onOverruled(this, lost);
    void refresh("concept", "history");
  }

  private write(kept: Unsent[], dropped: Unsent[] = []): void {
    const unsent = new Map(this.state.unsent);
    for (const entry of dropped) {
      unsent.delete(keyOf(entry.concept, entry.clip));
      localStorage.removeItem(this.prefix + keyOf(entry.concept, entry.clip));
    }
    for (const entry of kept) {
      unsent.set(keyOf(entry.concept, entry.clip), entry);
      localStorage.setItem(this.prefix + keyOf(entry.concept, entry.clip), JSON.stringify(entry));
    }
    this.set({ ...this.state, unsent });
  }
}
