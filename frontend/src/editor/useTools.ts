import { useLocalStorage } from "@mantine/hooks";
import { useState } from "react";

import type { ObjectClass, Statement } from "../api/types";
import { useKeys, type Binding } from "../keys/useKeys";
import { useRights } from "../session/session";
import { clipped, newKey, newTrack, type Box } from "../tracks/keyframes";
import type { ShownTrack } from "../tracks/useScene";
import { dragged, WHOLE } from "./BoxShape";
import { seenOf, tell, trackActions } from "./trackActions";
import { useEdits, type Seen } from "./useEdits";
import type { Viewer } from "./useViewer";

type Tool = { kind: "draw"; follow: boolean } | { kind: "merge" | "swap"; track: Seen; name: string };

export type Tools = ReturnType<typeof useTools>;

export const ARROWS: Record<string, [number, number]> = {
  "←": [-1, 0],
  "→": [1, 0],
  "↑": [0, -1],
  "↓": [0, 1],
};

export const cycle = <T>(rows: T[], current: T | undefined, by: number) =>
  rows.at(current === undefined ? Math.min(by, 0) : (rows.indexOf(current) + by) % rows.length);

function noticeOf(tool: Tool, frame: number, drawn: ObjectClass | undefined): string {
  if (tool.kind === "draw")
    return `Drag a box around the ${drawn?.name}, or press Enter for one in the middle.`;
  const aim =
    tool.kind === "merge" ? `merge with ${tool.name}` : `swap with ${tool.name} from frame ${frame}`;
  return `Click the track to ${aim}, or choose it with [ ] and press Enter.`;
}

/** The editor's selection, its tool, and the keys for both. */
export function useTools(
  viewer: Viewer,
  classes: ObjectClass[],
  first: string,
  onNoClass: () => void,
  suggested: number,
) {
  const { video, scene, seek } = viewer;
  const { write } = useRights();
  const edits = useEdits(viewer);
  const [key, setKey] = useState(first);
  const [tool, setTool] = useState<Tool | null>(null);
  const [classId, setClassId] = useLocalStorage({ key: `va:drawn-class:${video.project}`, defaultValue: 0 });
  const drawnClass = classes.find(({ id }) => id === classId) ?? classes[0];
  const selected = scene.tracks.find((track) => track.key === key);
  const actions = selected && trackActions(selected, viewer, edits);

  function startDrawing(follow: boolean) {
    if (!drawnClass) return onNoClass();
    const again = tool?.kind === "draw" && tool.follow === follow;
    setTool(again ? null : { kind: "draw", follow });
  }
  function draw(box: Box) {
    const inside = clipped(box, video.width!, video.height!);
    if (!inside || !drawnClass || tool?.kind !== "draw") return;
    const made = newKey();
    edits.save(made, newTrack(drawnClass.id, scene.frame, inside, tool.follow && !video.still));
    setKey(made);
    setTool(null);
  }
  function select(track: ShownTrack | undefined) {
    if (!tool || tool.kind === "draw" || !track || track.key === tool.track.key)
      return setKey(track?.key ?? "");
    edits.operate({ kind: tool.kind, track: tool.track, other: seenOf(track), frame: scene.frame });
    setKey(tool.track.key);
    setTool(null);
  }
  function pair(kind: "merge" | "swap") {
    if (tool?.kind === kind) select(selected);
    else if (selected) setTool({ kind, track: seenOf(selected), name: selected.name });
  }
  function confirm() {
    const [width, height] = [video.width!, video.height!];
    if (tool?.kind === "draw") draw([0.45 * width, 0.45 * height, 0.1 * width, 0.1 * height]);
    else select(selected);
  }
  function nudge(pressed: string, edges: string) {
    const [dx, dy] = ARROWS[pressed.at(-1)!]!;
    const far = pressed.startsWith("Ctrl") ? 10 : 1;
    if (!selected?.placed) return;
    actions!.place(dragged(selected.placed.box, edges, far * dx, far * dy), `${key} ${scene.frame}`);
  }
  function mark(statement: Statement) {
    const boxed = scene.tracks.some((track) => track.placed);
    if (statement === "empty" && boxed) return tell("This frame has boxes. Delete or end them first.");
    // Suggestions look like boxes, and a frame marked without them would teach the detector to miss them.
    if (statement === "complete" && suggested)
      return tell("Accept the suggestions with A, or dismiss them with X, first.");
    const meant = boxed ? statement : "empty";
    // Marking a rejected frame again sends it back to the reviewers.
    edits.mark(scene.statement === meant && scene.mark?.sign_off?.verdict !== "rejected" ? null : meant);
  }

  function toKeyframe(pressed: string) {
    const frames = selected?.state.keyframes.map(({ frame }) => frame) ?? [];
    const to =
      pressed === "R" ? frames.find((n) => n > viewer.frame) : frames.findLast((n) => n < viewer.frame);
    seek(to ?? viewer.frame);
  }
  const toLeastTrusted = () => seek(selected?.saved?.least_trusted_frame ?? viewer.frame);
  const arrows = (held: string) => Object.keys(ARROWS).map((arrow) => held + arrow);

  useKeys("Tracks", [
    {
      keys: ["[", "]"],
      does: "Previous or next track",
      run: (pressed) => setKey(cycle(scene.tracks, selected, pressed === "]" ? 1 : -1)?.key ?? ""),
    },
    { keys: ["E", "R"], does: "Its previous or next keyframe", run: toKeyframe },
    { keys: ["T"], does: "Its least trusted frame", run: toLeastTrusted },
    { keys: ["Esc"], does: "Cancel, or select nothing", run: () => (tool ? setTool(null) : setKey("")) },
  ]);
  const changing: Binding[] = [
    { keys: ["K"], does: "Add or remove a keyframe", run: () => actions?.toggleKeyframe() },
    { keys: ["O"], does: "Outside, or back in", run: () => actions?.toggleOutside() },
    { keys: ["Q"], does: "Occluded", run: () => actions?.toggleOccluded() },
    { keys: ["M"], does: "Merge with another", run: () => pair("merge") },
    { keys: ["Alt+M", "Shift+M"], does: "Split at this frame", run: () => actions?.split() },
    { keys: ["W"], does: "Swap with another from this frame", run: () => pair("swap") },
    { keys: ["Delete", "Backspace"], does: "Delete", run: () => actions?.remove() },
    { keys: arrows(""), does: "Move the box", run: (pressed) => nudge(pressed, WHOLE), repeats: true },
    {
      keys: arrows("Ctrl+"),
      does: "Move it ten pixels",
      run: (pressed) => nudge(pressed, WHOLE),
      repeats: true,
    },
    { keys: arrows("Shift+"), does: "Resize", run: (pressed) => nudge(pressed, "se"), repeats: true },
  ];
  useKeys("The selected track", write ? changing : []);
  const drawing: Binding[] = [
    { keys: ["N"], does: "New track", run: () => startDrawing(true) },
    { keys: ["Shift+N"], does: "New box on this frame only", run: () => startDrawing(false) },
    {
      keys: ["L"],
      does: "Next class to draw",
      run: () => setClassId(cycle(classes, drawnClass, 1)?.id ?? 0),
    },
    { keys: ["Enter"], does: "Place the new box, merge or swap", run: confirm },
    { keys: ["1"], does: "The frame is complete", run: () => mark("complete") },
    { keys: ["2"], does: "Nothing here", run: () => mark("empty") },
    { keys: ["Ctrl+Z"], does: "Undo", run: edits.undo },
    { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], does: "Redo", run: edits.redo },
  ];
  useKeys("Editing", write ? drawing : []);

  return {
    ...{ edits, tool, key, selected, actions, drawnClass, setClassId, setKey },
    ...{ select, startDrawing, draw, pair, mark, toLeastTrusted },
    notice: tool && noticeOf(tool, scene.frame, drawnClass),
  };
}
