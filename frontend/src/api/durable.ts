import { Store } from "../ui/store";
import { noticeSignOut } from "./cache";
import { ApiError, isTransient } from "./client";

export interface Refusable {
  /** Why the server will not take it. It then waits for the person to retry or discard it. */
  refusal?: string;
}

interface State<T> {
  unsent: ReadonlyMap<string, T>;
  /** Why nothing gets through at present. */
  outage: Error | null;
}

const RETRY_MS = 2000;
const TIMEOUT_MS = 15_000;

export const patience = () => AbortSignal.timeout(TIMEOUT_MS);

/** Whether the same request would fail again, also after a new sign-in. */
export function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && !isTransient(error) && error.status !== 401;
}

/**
 * One member's work on its way to the server.
 *
 * An entry shows at once, and stays in localStorage until the server has it or the person discards it.
 * Each has a storage key of its own, so that two tabs never overwrite each other's.
 */
export abstract class DurableOutbox<T extends Refusable, More = object> extends Store<State<T> & More> {
  private running = false;
  private sending = false;

  constructor(
    private readonly prefix: string,
    more: More,
  ) {
    super({ unsent: new Map(), outage: null, ...more });
  }

  protected abstract keyOf(entry: T): string;

  /** Those that go in the next request. */
  protected abstract nextBatch(due: T[]): T[];

  /** Throws only when the same request is worth repeating later. */
  protected abstract post(batch: T[]): Promise<void>;

  /** Sends what an earlier visit left, then each entry as it comes. Returns how to stop. */
  start(): () => void {
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    this.write(stored.map((key) => JSON.parse(localStorage.getItem(key)!) as T));
    this.running = true;
    this.retry();
    const timer = setInterval(() => void this.send(), RETRY_MS);
    return () => {
      this.running = false;
      clearInterval(timer);
    };
  }

  retry(): void {
    this.write(this.refused().map((entry) => ({ ...entry, refusal: undefined })));
    void this.send();
  }

  discardRefused(): void {
    this.write([], this.refused());
  }

  refused(): T[] {
    return [...this.state.unsent.values()].filter((entry) => entry.refusal);
  }

  protected async send(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    const next = () => this.nextBatch([...this.state.unsent.values()].filter((entry) => !entry.refusal));
    try {
      for (let batch = next(); this.running && batch.length; batch = next()) {
        await this.post(batch);
        this.set({ ...this.state, outage: null });
      }
    } catch (error) {
      noticeSignOut(error);
      this.set({ ...this.state, outage: error as Error });
    } finally {
      this.sending = false;
    }
  }

  /** One bad entry, say for a video deleted since, must not hold up the rest. */
  protected async isolate(batch: T[], refusal: Error): Promise<void> {
    if (batch.length > 1) for (const entry of batch) await this.post([this.latest(entry)]);
    else this.write([{ ...this.latest(batch[0]!), refusal: refusal.message }]);
  }

  protected latest<E extends T>(entry: E): E {
    return (this.state.unsent.get(this.keyOf(entry)) as E | undefined) ?? entry;
  }

  protected write(kept: T[], dropped: T[] = []): void {
    const unsent = new Map(this.state.unsent);
    for (const entry of dropped) {
      unsent.delete(this.keyOf(entry));
      localStorage.removeItem(this.prefix + this.keyOf(entry));
    }
    for (const entry of kept) {
      unsent.set(this.keyOf(entry), entry);
      try {
        localStorage.setItem(this.prefix + this.keyOf(entry), JSON.stringify(entry));
      } catch {
        // Storage is full, as a track of many thousand keyframes can make it. The entry is still sent.
      }
    }
    this.set({ ...this.state, unsent });
  }
}
