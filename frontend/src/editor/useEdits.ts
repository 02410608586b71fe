import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Statement, Track } from "../api/types";
import { useEditOutbox } from "../labels/OutboxProvider";
import { newKey, stateOf, type State } from "../tracks/keyframes";
import type { Version } from "../tracks/outbox";
import type { Viewer } from "./useViewer";

/** What to put back in order to undo or redo one action. */
interface Step {
  frame: number;
  tracks: Record<string, Version>;
  mark?: { from: Statement | null; to: Statement | null };
  /** Actions with the same tag in a row are undone together. */
  tag?: string;
}

export type Seen = Pick<Track, "key" | "revision">;
export type Operation =
  | { kind: "split"; track: Seen; frame: number }
  | { kind: "merge"; track: Seen; other: Seen }
  | { kind: "swap"; track: Seen; other: Seen; frame: number };

export type Edits = ReturnType<typeof useEdits>;

const MOST_STEPS = 500;

function versionOf(track: Track | undefined): Version {
  return track && !track.deleted ? { state: stateOf(track), restore: track.revision } : { state: null };
}

/** Changes to a video's tracks and marks, saved as they are made, with undo and redo. */
export function useEdits({ video: { id: video }, scene, seek }: Viewer) {
  const outbox = useEditOutbox();
  const [{ undos, redos }, setHistory] = useState<{ undos: Step[]; redos: Step[] }>({ undos: [], redos: [] });

  function savedTrack(key: string): Track | undefined {
    const listed = scene.tracks.find((track) => track.key === key)?.saved;
    const replied = outbox.lastReply(video, key);
    return (replied?.revision ?? 0) > (listed?.revision ?? 0) ? replied : listed;
  }

  /** Gives the step that undoes it. */
  function apply({ frame, tracks, mark, tag }: Step): Step {
    const unsent = (key: string) => outbox.tracksOf(video).find((edit) => edit.key === key)?.wanted;
    const before = Object.keys(tracks).map(
      (key) => [key, unsent(key) ?? versionOf(savedTrack(key))] as const,
    );
    const revision = scene.statements.find((each) => each.frame === frame)?.revision ?? null;
    outbox.add(
      mark
        ? [{ video, frame, revision, wanted: { statement: mark.to } }]
        : Object.entries(tracks).map(([key, wanted]) => ({
            video,
            key,
            wanted,
            revision: savedTrack(key)?.revision ?? null,
          })),
      tag !== undefined,
    );
    return { frame, tracks: Object.fromEntries(before), mark: mark && { from: mark.to, to: mark.from } };
  }

  function record(undo: Step) {
    setHistory(({ undos }) => ({
      undos: undo.tag && undos.at(-1)?.tag === undo.tag ? undos : [...undos.slice(-MOST_STEPS), undo],
      redos: [],
    }));
  }

  const operation = useMutation({
    async mutationFn(asked: Operation) {
      await outbox.flush(video);
      const seen = ({ key, revision }: Seen) => ({
        key,
        revision: Math.max(revision, outbox.lastReply(video, key)?.revision ?? 0),
      });
      const track = seen(asked.track);
      const given = asked.kind === "split" ? { new_key: newKey() } : { other: seen(asked.other) };
      const before = [track, given.other].map((each) => each && savedTrack(each.key));
      const { results } = await body(
        api.POST(`/api/v1/videos/{id}/tracks/${asked.kind}/`, {
          ...byId(video),
          body: { ...asked, track, ...given } as never,
        }),
      );
      await outbox.received(video, results);
      const undo = results.map((made): [string, Version] => {
        const restore = [track, given.other].find((each) => each?.key === made.key)?.revision;
        // The state is only shown until the server has gone back to the revision.
        const state = stateOf(before.find((each) => each?.key === made.key) ?? made);
        return [made.key, restore ? { state, restore } : { state: null }];
      });
      record({ frame: scene.frame, tracks: Object.fromEntries(undo) });
    },
  });
  // An edit made meanwhile would hold the track's keyframes from before the operation.
  const free = scene.ready && !operation.isPending;

  function act(step: Omit<Step, "frame">) {
    if (free) record({ ...apply({ ...step, frame: scene.frame }), tag: step.tag });
  }
  function travel(back: boolean) {
    const [from, to] = back ? [undos, redos] : [redos, undos];
    const step = from.at(-1);
    if (!step || !free) return;
    const [rest, grown] = [from.slice(0, -1), [...to, apply({ ...step, tag: undefined })]];
    setHistory(back ? { undos: rest, redos: grown } : { undos: grown, redos: rest });
    seek(step.frame);
  }

  return {
    save: (key: string, state: State | null, tag?: string) => act({ tracks: { [key]: { state } }, tag }),
    saveAll: (tracks: Step["tracks"]) => act({ tracks }),
    mark: (to: Statement | null) => act({ tracks: {}, mark: { from: scene.statement, to } }),
    operate: (asked: Operation, onSuccess?: () => void) => free && operation.mutate(asked, { onSuccess }),
    undo: () => travel(true),
    redo: () => travel(false),
    mayUndo: undos.length > 0,
    mayRedo: redos.length > 0,
    saving: operation.isPending || outbox.state.unsent.size > 0,
  };
}
