import { queryClient } from "../api/cache";
import { api, body, problemOf } from "../api/client";
import { DurableOutbox, isRefusal, patience, type Refusable } from "../api/durable";
import { byId } from "../api/paging";
import type { Mask, MaskStep } from "../api/types";
import { factsOf, isRecipe, masksQuery, showSaved, type Draft, type Recipe, type State } from "./masks";

export interface MaskChange {
  video: number;
  frame: number;
  key: string;
  /** Null deletes it. */
  wanted: Draft | null;
}

export interface MaskEdit extends MaskChange, Refusable {
  /** The one that the person was looking at. */
  revision: number | null;
  /** The summary of that revision. What leaves it as it is needs no saving. */
  held: string;
  /** What went out without a reply. It is repeated before anything newer, to learn the revision it made. */
  sent?: State | null;
}

export interface Work {
  recipe: Recipe;
  step: MaskStep;
}

const WORKS_KEPT = 30;
/** A worker may have to fetch its model first. */
const REFINE_MS = 90_000;

function summary(state: State | null): string {
  if (!state) return "null";
  const attributes = Object.entries(state.attributes).sort();
  return JSON.stringify([state.object_class, state.track, attributes, state.rle.counts]);
}

const sourceOf = (shape: Draft["shape"] | undefined) =>
  shape && isRecipe(shape) && shape.start.mask_box && !shape.inputs.length ? "carried" : "editor";

/**
 * One member's edits to masks. An entry holds what the person did, not its result, so that work done while
 * the server is away is kept too. Sending it takes two requests: one finds the pixels, one saves them.
 */
export class MaskOutbox extends DurableOutbox<MaskEdit, { works: ReadonlyMap<string, Work> }> {
  /** The last reply about each mask, since lists leave out those that are deleted. */
  private readonly replies = new Map<string, Mask>();

  constructor(
    user: number,
    organization: number,
    private readonly onOverruled: (overwrite: () => void) => void,
  ) {
    super(`va:mask:${user}:${organization}:`, { works: new Map() });
  }

  /** With `insist` it is saved even if unchanged, which sends a rejected mask back to the reviewers. */
  add(change: MaskChange, insist = false): void {
    const seen = this.seen(change);
    const fresh = {
      ...change,
      revision: seen?.revision ?? null,
      held: summary(seen?.deleted === false ? seen : null),
    };
    this.write([{ ...this.latest(fresh), ...change, ...(insist && { held: "" }), refusal: undefined }]);
    void this.send();
  }

  on(video: number, frame: number): MaskEdit[] {
    return [...this.state.unsent.values()].filter((edit) => edit.video === video && edit.frame === frame);
  }

  /** The worker's last answer about a mask. */
  workOn(video: number, key: string): Work | undefined {
    return this.state.works.get(this.keyOf({ video, key }));
  }

  protected keyOf({ video, key }: Pick<MaskChange, "video" | "key">): string {
    return `${video}:${key}`;
  }

  protected nextBatch(due: MaskEdit[]): MaskEdit[] {
    return due.slice(0, 1);
  }

  protected async post([first]: MaskEdit[]): Promise<void> {
    const edit = first!;
    try {
      await (edit.sent === undefined ? this.resolve(edit) : this.save(edit, edit.sent));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      // A refusal of what has been changed since is no reason to hold the change back.
      const refusal = this.latest(edit).wanted === edit.wanted ? error.message : undefined;
      this.write([{ ...this.latest(edit), sent: undefined, refusal }]);
    }
  }

  private seen(change: MaskChange): Mask | undefined {
    const rows = queryClient.getQueryData(masksQuery(change.video, change.frame).queryKey);
    const listed = rows?.find(({ key }) => key === change.key);
    const replied = this.replies.get(this.keyOf(change));
    return (replied?.revision ?? 0) > (listed?.revision ?? 0) ? replied : listed;
  }

  private async resolve(edit: MaskEdit): Promise<void> {
    const state = edit.wanted && (await this.stateOf(edit, edit.wanted));
    const now = this.latest(edit);
    if (now.wanted !== edit.wanted) return;
    if (summary(state) === now.held) this.write([], [now]);
    else this.write([{ ...now, sent: state }]);
  }

  /** Null if no pixel is left. */
  private async stateOf(edit: MaskEdit, draft: Draft): Promise<State | null> {
    if (!isRecipe(draft.shape)) return { ...factsOf(draft), rle: draft.shape };
    const { rle, area } = await this.stepOf(edit, draft.shape);
    return area ? { ...factsOf(draft), rle } : null;
  }

  private async stepOf(edit: MaskEdit, recipe: Recipe): Promise<MaskStep> {
    const known = this.workOn(edit.video, edit.key);
    if (known?.recipe === recipe) return known.step;
    const step = await body(
      api.POST("/api/v1/videos/{id}/masks/refine/", {
        ...byId(edit.video),
        body: { frame: edit.frame, ...recipe },
        signal: AbortSignal.timeout(REFINE_MS),
      }),
    );
    const others = [...this.state.works].filter(([key]) => key !== this.keyOf(edit)).slice(-WORKS_KEPT);
    this.set({ ...this.state, works: new Map(others).set(this.keyOf(edit), { recipe, step }) });
    return step;
  }

  private async save(edit: MaskEdit, state: State | null): Promise<void> {
    const { video, frame, key, revision } = edit;
    const changes = [{ key, revision, ...(state ? { state } : { delete: true }) }];
    try {
      const request = { ...byId(video), body: { source: sourceOf(edit.wanted?.shape), changes } };
      const reply = await body(api.POST("/api/v1/videos/{id}/masks/", { ...request, signal: patience() }));
      const [saved] = reply.results;
      if (saved) await this.received(saved);
      const settled = { revision: saved?.revision ?? null, held: summary(state), sent: undefined };
      this.write([{ ...this.latest(edit), ...settled }]);
    } catch (error) {
      const theirs = problemOf<{ conflicts: Mask[] }>(error, "stale")?.conflicts[0];
      if (!theirs) throw error;
      await this.received(theirs);
      const { wanted } = this.latest(edit);
      this.write([], [edit]);
      this.onOverruled(() => this.add({ video, frame, key, wanted }));
    }
  }

  private async received(mask: Mask): Promise<void> {
    await showSaved(mask);
    this.replies.set(this.keyOf({ video: mask.video_id, key: mask.key }), mask);
  }
}
