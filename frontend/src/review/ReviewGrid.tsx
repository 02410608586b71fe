import { Divider, Modal, TextInput } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useState } from "react";

import type { ReviewItem, Verdict } from "../api/types";
import type { Decoration } from "../clips/ClipCard";
import { useCursor } from "../clips/useCursor";
import { KeyButton } from "../keys/KeyButton";
import { useKeys, type Binding } from "../keys/useKeys";
import { AnswerGrid } from "../labels/AnswerGrid";
import { Mark } from "../labels/marks";
import type { Answers } from "../labels/useAnswers";
import { useRights } from "../session/session";
import { Form } from "../ui/Form";
import { nameOf, percent } from "../ui/format";
import type { Pager } from "../ui/states";
import { useSignOff } from "./useSignOff";

export function ReviewGrid({
  items,
  answers,
  pager,
}: {
  items: ReviewItem[];
  answers: Answers;
  pager: Pager;
}) {
  const { review } = useRights();
  const cursor = useCursor(items.map((item) => item.clip.id));
  const { maySign, sign } = useSignOff(answers);
  const [commenting, setCommenting] = useState<ReviewItem[] | null>(null);
  const targets = items.filter((item) => cursor.targets.includes(item.clip.id));
  const unsigned = items.filter((item) => maySign(item) && !answers.savedLabel(item)?.sign_off);

  function decide(chosen: ReviewItem[], verdict: Verdict, comment?: string) {
    const allowed = chosen.filter(maySign);
    if (allowed.length < chosen.length) {
      notifications.show({ id: "own-work", message: "You can sign off only another member’s yes or no." });
    }
    if (!allowed.length) return;
    sign(allowed, verdict, comment);
    cursor.advance(
      chosen.map((item) => item.clip.id),
      () => true,
    );
  }
  const approve = () => decide(targets, "approved");
  const reject = () => decide(targets, "rejected");
  const approveAll = () => decide(unsigned, "approved");

  const bindings: Binding[] = [
    { keys: ["A"], does: "Approve", run: approve },
    { keys: ["X"], does: "Reject", run: reject },
    { keys: ["Shift+X"], does: "Reject, with a comment", run: () => setCommenting(targets) },
    { keys: ["Shift+A"], does: "Approve all unsigned on the page", run: approveAll },
  ];
  useKeys("Sign-off", review ? bindings : []);

  function decorate(item: ReviewItem): Decoration {
    const label = answers.savedLabel(item);
    const verdict = label?.sign_off;
    const remark = verdict?.comment ? `${nameOf(verdict.reviewer)}: “${verdict.comment}”` : null;
    const edited = label?.revision !== item.label?.revision;
    return {
      marks: verdict && <Mark kind={verdict.verdict} />,
      figure: item.doubt === null || edited ? undefined : `doubt ${percent(item.doubt)}`,
      note: label ? (
        <span title={remark ?? undefined}>{remark ?? `by ${nameOf(label.author)}`}</span>
      ) : (
        "Saving…"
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
        decorate={decorate}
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
              <KeyButton shortcut="Shift+A" disabled={!unsigned.length} onClick={approveAll}>
                Approve all {unsigned.length || ""}
              </KeyButton>
            </>
          )
        }
      />
      <Modal
        opened={commenting !== null}
        onClose={() => setCommenting(null)}
        title="Reject"
        zIndex={300}
        returnFocus={false}
      >
        <Form
          submit="Reject"
          onSubmit={(field) => {
            decide(commenting!, "rejected", field("comment"));
            setCommenting(null);
          }}
        >
          <TextInput name="comment" label="Comment for the author" maxLength={2000} data-autofocus />
        </Form>
      </Modal>
    </>
  );
}
