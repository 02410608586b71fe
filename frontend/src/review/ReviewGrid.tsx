import { Divider, Modal } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useState } from "react";

import type { Item, Label, Verdict } from "../api/types";
import type { Decoration } from "../clips/ClipCard";
import { useCursor } from "../clips/useCursor";
import { KeyButton } from "../keys/KeyButton";
import { useKeys, type Binding } from "../keys/useKeys";
import { AnswerGrid } from "../labels/AnswerGrid";
import { isDisputed, Mark } from "../labels/marks";
import type { Answers } from "../labels/useAnswers";
import { usePeople } from "../organization/members";
import { useRights } from "../session/session";
import { count, nameOf } from "../ui/format";
import type { Pager } from "../ui/states";
import { DIALOG, RejectDialog } from "./RejectDialog";
import { RuleForm } from "./RuleForm";
import { useSignOff } from "./useSignOff";

interface Props<T> {
  /** From a query whose key starts with "review", so that verdicts show in it. */
  items: T[];
  answers: Answers;
  pager?: Pager;
  decorate: (item: T) => Pick<Decoration, "figure" | "note">;
}

function remarkOn(label: Label, people: { id: number; name: string }[]): string {
  const { sign_off, opinions, author } = label;
  if (sign_off?.comment) return `${nameOf(sign_off.reviewer)}: “${sign_off.comment}”`;
  if (!isDisputed(label)) return `by ${nameOf(author)}`;
  const named = (user: string) => people.find(({ id }) => id === Number(user))?.name ?? "Someone";
  return Object.entries(opinions)
    .map(([user, answer]) => `${named(user)}: ${answer}`)
    .join(" · ");
}

/** An answer grid in which a reviewer also approves, rejects and makes rules. */
export function ReviewGrid<T extends Item>({ items, answers, pager, decorate }: Props<T>) {
  const { review } = useRights();
  const people = usePeople();
  const cursor = useCursor(items.map((item) => item.clip.id));
  const { maySign, sign } = useSignOff(answers);
  const [rejecting, setRejecting] = useState<T[] | null>(null);
  const [ruling, setRuling] = useState<{ item: T; label: Label } | null>(null);
  const targets = items.filter((item) => cursor.targets.includes(item.clip.id));
  // A disagreement is settled one clip at a time.
  const routine = items.filter((item) => {
    const label = answers.savedLabel(item);
    return label && maySign(item) && !label.sign_off && !isDisputed(label);
  });
  const current = items[cursor.index];
  const currentLabel = current && answers.savedLabel(current);

  function signable(): T[] {
    const allowed = targets.filter(maySign);
    if (allowed.length < targets.length) {
      notifications.show({ id: "own-work", message: "You can sign off only another member’s yes or no." });
    }
    return allowed;
  }
  function decide(chosen: T[], verdict: Verdict, comment?: string) {
    if (!chosen.length) return;
    sign(chosen, verdict, comment);
    cursor.advance(
      chosen.map((item) => item.clip.id),
      () => true,
    );
  }
  const approve = () => decide(signable(), "approved");
  const approvePage = () => decide(routine, "approved");
  function reject() {
    const chosen = signable();
    if (chosen.length) setRejecting(chosen);
  }
  const makeRule = () => currentLabel && setRuling({ item: current, label: currentLabel });

  const bindings: Binding[] = [
    { keys: ["A"], does: "Approve", run: approve },
    { keys: ["X"], does: "Reject, with a comment", run: reject },
    { keys: ["Shift+A"], does: "Approve the page, except disputed labels", run: approvePage },
    { keys: ["M"], does: "Make this a rule", run: makeRule },
  ];
  useKeys("Sign-off", review ? bindings : []);

  function decorateWithVerdict(item: T): Decoration {
    const label = answers.savedLabel(item);
    const standing = label?.sign_off?.verdict ?? (label && isDisputed(label) && "disputed");
    const { figure, note } = decorate(item);
    const remark = label ? remarkOn(label, people) : answers.answerOf(item) ? "Saving…" : "No answer yet";
    return {
      marks: standing && <Mark kind={standing} />,
      figure,
      note: (
        <>
          {note}
          <div title={remark}>{remark}</div>
        </>
      ),
    };
  }

  return (
    <>
      <AnswerGrid
        revisiting
        items={items}
        cursor={cursor}
        answers={answers}
        pager={pager}
        decorate={decorateWithVerdict}
        actions={
          review && (
            <>
              <Divider orientation="vertical" />
              <KeyButton shortcut="A" disabled={!targets.some(maySign)} onClick={approve}>
                Approve
              </KeyButton>
              <KeyButton shortcut="X" disabled={!targets.some(maySign)} onClick={reject}>
                Reject
              </KeyButton>
              <KeyButton shortcut="Shift+A" disabled={!routine.length} onClick={approvePage}>
                Approve {routine.length || "page"}
              </KeyButton>
              <KeyButton shortcut="M" disabled={!currentLabel} onClick={makeRule}>
                Rule
              </KeyButton>
            </>
          )
        }
      />
      {rejecting && (
        <RejectDialog
          what={count(rejecting.length, "label")}
          onReject={(comment) => decide(rejecting.filter(maySign), "rejected", comment)}
          onClose={() => setRejecting(null)}
        />
      )}
      {ruling && (
        <Modal {...DIALOG} opened onClose={() => setRuling(null)} title="Make this a rule">
          <RuleForm clip={ruling.item.clip} label={ruling.label} onDone={() => setRuling(null)} />
        </Modal>
      )}
    </>
  );
}
