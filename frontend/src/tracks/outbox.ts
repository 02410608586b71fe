import { refresh } from "../api/cache";
import { api, body, problemOf } from "../api/client";
import { DurableOutbox, isRefusal, patience, type Refusable } from "../api/durable";
import { byId } from "../api/paging";
import type { Statement, Track } from "../api/types";
import type { State } from "./keyframes";
import { showSaved, statementsIn } from "./window";

/** A track as it is to be. Null deletes it. With `restore`, the tracker's boxes of that revision come back too. */
export interface Version {
  state: State | null;
  restore?: number;
  /** The tool that made it, if not the editor. */
  source?: string;
}

interface Entry<T> extends Refusable {
  video: number;
  /** The one that the person was looking at. */
  revision: number | null;
  wanted: T;
  /** What went out without a reply. It is repeated before anything newer, to learn the revision it made. */
  sent?: T;
}

export type TrackEdit = Entry<Version> & { key: string };
export type FrameEdit = Entry<{ statement: Statement | null }> & { frame: number };
export type Edit = TrackEdit | FrameEdit;

const BATCH = 100;
const SOURCE = "editor";

const isTrack = (edit: Edit) => "key" in edit;
const sourceOf = ({ sent, wanted }: TrackEdit) => (sent ?? wanted).source ?? SOURCE;

function changeOf({ key, revision, sent }: TrackEdit) {
  const { state, restore } = sent!;
  return { key, revision, ...(restore ? { restore } : state ? { state } : { delete: true }) };
}

/** One member's edits to tracks, and marks on frames. */
export class EditOutbox extends DurableOutbox<Edit> {
  /** The last reply about each track, since lists leave out those that are deleted or far away. */
  private readonly replies = new Map<string, Track>();

  constructor(
    private readonly user: number,
    organization: number,
    private readonly onOverruled: (outbox: EditOutbox, lost: Edit[]) => void,
  ) {
    super(`va:edit:${user}:${organization}:`, {});
  }

  /** With `soon`, they wait for the next round, so that a held key makes one revision and not dozens. */
  add(edits: Edit[], soon = false): void {
    this.write(
      edits.map((edit) => ({ ...this.latest(edit), wanted: edit.wanted, refusal: undefined }) as Edit),
    );
    if (!soon) void this.send();
  }

  tracksOf(video: number): TrackEdit[] {
    return [...this.state.unsent.values()].filter(isTrack).filter((edit) => edit.video === video);
  }

  markOn(video: number, frame: number): FrameEdit | undefined {
    return this.state.unsent.get(`${video}@${frame}`) as FrameEdit | undefined;
  }

  lastReply(video: number, key: string): Track | undefined {
    return this.replies.get(`${video}:${key}`);
  }

  async received(video: number, tracks: Track[]): Promise<void> {
    await showSaved(video, { tracks });
    for (const track of tracks) this.replies.set(`${video}:${track.key}`, track);
  }

  /** Resolves once the server has every edit to this video's tracks. */
  flush(video: number): Promise<void> {
    void this.send();
    return new Promise((resolve, reject) => {
      const check = () => {
        const left = this.tracksOf(video);
        const cause = this.state.outage?.message ?? left.find((edit) => edit.refusal)?.refusal;
        if (left.length && !cause) return;
        stop();
        if (left.length) reject(new Error(`Your earlier edits have to be saved first. ${cause}`));
        else resolve();
      };
      const stop = this.subscribe(check);
      check();
    });
  }

  protected keyOf(edit: Edit): string {
    return isTrack(edit) ? `${edit.video}:${edit.key}` : `${edit.video}@${edit.frame}`;
  }

  /** A mark speaks of the frame's boxes, so it waits for them. */
  protected nextBatch(due: Edit[]): Edit[] {
    const tracks = due.filter(isTrack);
    return tracks.length
      ? tracks
          .filter((edit) => edit.video === tracks[0]!.video && sourceOf(edit) === sourceOf(tracks[0]!))
          .slice(0, BATCH)
      : due.filter(({ video }) => !this.tracksOf(video).length).slice(0, 1);
  }

  protected async post(due: Edit[]): Promise<void> {
    const batch = due.map((edit) => ({ ...edit, sent: edit.sent ?? edit.wanted }) as Edit);
    const first = batch[0]!;
    this.write(batch);
    try {
      await (isTrack(first) ? this.postTracks(first.video, batch as TrackEdit[]) : this.postMark(first));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (batch.length === 1) this.write([{ ...this.latest(first), sent: undefined }]);
      await this.isolate(batch, error);
    }
  }

  private async postTracks(video: number, batch: TrackEdit[]): Promise<void> {
    const revisionOf = (edit: TrackEdit) => this.lastReply(video, edit.key)?.revision ?? null;
    try {
      const request = { ...byId(video), body: { source: sourceOf(batch[0]!), changes: batch.map(changeOf) } };
      const reply = await body(api.POST("/api/v1/videos/{id}/tracks/", { ...request, signal: patience() }));
      await this.received(video, reply.results);
      for (const edit of batch) this.settle(edit, revisionOf(edit));
    } catch (error) {
      const conflicts = problemOf<{ conflicts: Track[] }>(error, "stale")?.conflicts;
      if (!conflicts) throw error;
      await this.received(video, conflicts);
      const lost = batch.filter((edit) => conflicts.some(({ key }) => key === edit.key));
      this.lose(lost.map((edit) => this.rebased(edit, revisionOf(edit))));
    }
  }

  private async postMark(edit: FrameEdit): Promise<void> {
    const { video, frame, revision, sent } = edit;
    try {
      const request = {
        ...byId(video),
        body: { source: SOURCE, statements: [{ frame, revision, ...sent! }] },
      };
      const reply = await body(
        api.POST("/api/v1/videos/{id}/statements/", { ...request, signal: patience() }),
      );
      await Promise.all([showSaved(video, { statements: reply.results }), refresh("samples")]);
      this.settle(edit, reply.results[0]?.revision ?? null);
    } catch (error) {
      if (!problemOf(error, "stale")) throw error;
      const [held] = (await statementsIn(video, frame, frame + 1)).results;
      const rebased = this.rebased(edit, held?.revision ?? null);
      // Moving a box gives its frame's mark a new revision, which is no conflict with oneself.
      if (!held || held.author.id === this.user) return this.write([rebased]);
      await showSaved(video, { statements: [held] });
      this.lose([rebased]);
    }
  }

  private rebased(edit: Edit, revision: number | null): Edit {
    return { ...this.latest(edit), revision, sent: undefined };
  }

  /** What is wanted may have changed while the request was out. */
  private settle(edit: Edit, revision: number | null): void {
    const now = this.rebased(edit, revision);
    if (JSON.stringify(now.wanted) === JSON.stringify(edit.sent)) this.write([], [now]);
    else this.write([now]);
  }

  private lose(edits: Edit[]): void {
    this.write([], edits);
    this.onOverruled(this, edits);
  }
}
