import { Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useNavigate } from "react-router";

import type { Track, Verdict } from "../api/types";
import classes from "../editor/editor.module.css";
import { tell } from "../editor/trackActions";
import { KeyButton } from "../keys/KeyButton";
import { useKeys, type Binding } from "../keys/useKeys";
import { RejectDialog } from "../review/RejectDialog";
import { useRights, useSession } from "../session/session";
import { Standing } from "../tracks/words";
import { nameOf } from "../ui/format";

export type Signable = Pick<Track, "revision" | "author" | "sign_off">;

/** What the queue does for the item under review. */
export interface Desk {
  /** Signs these, the first being the item itself, and goes on to the next item. */
  decide: (signed: Signable[], verdict: Verdict, comment?: string) => void;
  undo: () => void;
}

interface Props {
  name: string;
  /** As it is on the screen. Undefined while it loads, and once it is gone. */
  subject: Signable | undefined;
  /** What Shift+A approves along with it. */
  along?: Signable[];
  editor: string;
  desk: Desk;
  children?: ReactNode;
}

export function Verdicts({ name, subject, along, editor, desk, children }: Props) {
  const { user } = useSession();
  const { review } = useRights();
  const navigate = useNavigate();
  // Held while the comment is typed, so that the verdict is on the revision that was seen.
  const [rejecting, setRejecting] = useState<Signable | null>(null);
  const own = subject?.author.id === user.id;

  function signing(then: (subject: Signable) => void) {
    if (own) tell("A second person has to sign off what you made or last changed.");
    else if (subject) then(subject);
  }
  const approve = () => signing((seen) => desk.decide([seen], "approved"));
  const approveAll = () => signing((seen) => desk.decide([seen, ...along!], "approved"));
  const reject = () => signing(setRejecting);
  const open = () => void navigate(editor);
  const signs: Binding[] = [
    { keys: ["A"], does: "Approve", run: approve },
    ...(along ? [{ keys: ["Shift+A"], does: "Approve a frame with its single boxes", run: approveAll }] : []),
    { keys: ["X"], does: "Reject, with a comment", run: reject },
    { keys: ["Ctrl+Z"], does: "Undo", run: desk.undo },
  ];
  useKeys("Sign-off", [...(review ? signs : []), { keys: ["Enter"], does: "Open in the editor", run: open }]);

  return (
    <div className={classes.bar}>
      <Text component="h1" size="sm" fw={600}>
        {name}
      </Text>
      <Text size="xs" c="dimmed">
        {subject && (own ? "last changed by you" : `by ${nameOf(subject.author)}`)}
      </Text>
      <Standing signOff={subject?.sign_off} />
      <span style={{ flex: 1 }} />
      {children}
      {review && (
        <>
          <KeyButton shortcut="A" disabled={!subject || own} onClick={approve}>
            Approve
          </KeyButton>
          {Boolean(along?.length) && (
            <KeyButton shortcut="Shift+A" disabled={!subject || own} onClick={approveAll}>
              With its single boxes
            </KeyButton>
          )}
          <KeyButton shortcut="X" disabled={!subject || own} onClick={reject}>
            Reject
          </KeyButton>
        </>
      )}
      <KeyButton shortcut="Enter" onClick={open}>
        Open
      </KeyButton>
      {rejecting && (
        <RejectDialog
          what={name}
          onReject={(comment) => desk.decide([rejecting], "rejected", comment)}
          onClose={() => setRejecting(null)}
        />
      )}
    </div>
  );
}
