import { notifications } from "@mantine/notifications";
import { useIsMutating } from "@tanstack/react-query";
import { useEffect, useEffectEvent, type ReactNode } from "react";

import type { Answer, Item } from "../api/types";
import { CardButton } from "../clips/CardButton";
import type { Decoration } from "../clips/ClipCard";
import { ClipGrid } from "../clips/ClipGrid";
import type { Cursor } from "../clips/useCursor";
import { KeyButton } from "../keys/KeyButton";
import { useKeys, type Binding } from "../keys/useKeys";
import { useRights } from "../session/session";
import { count } from "../ui/format";
import { showMore, type Pager } from "../ui/states";
import { History } from "./History";
import { ANSWERS, Mark } from "./marks";
import type { Answers } from "./useAnswers";

interface Props<T> {
  items: T[];
  cursor: Cursor;
  answers: Answers;
  pager?: Pager;
  decorate?: (item: T) => Decoration;
  /** More buttons, after the answers. */
  actions?: ReactNode;
  /** Every clip is to be visited, whether or not it has an answer. */
  revisiting?: boolean;
}

const CHOICES = Object.keys(ANSWERS) as Answer[];

/** A clip grid that takes yes, no and skip. */
export function AnswerGrid<T extends Item>({
  items,
  cursor,
  answers,
  pager,
  decorate,
  actions,
  revisiting,
}: Props<T>) {
  const { write } = useRights();
  const open = items
    .filter((item) => revisiting || answers.answerOf(item) === null)
    .map((item) => item.clip.id);

  // After the last clip come the next ones, once the server knows what was just decided.
  const signing = useIsMutating() > 0;
  const finished = cursor.waiting && !answers.saving && !signing;
  const goOn = useEffectEvent(() => pager && showMore(pager));
  useEffect(() => {
    if (finished) goOn();
  }, [finished]);

  function give(answer: Answer | null) {
    // A key pressed ahead of the next clips must not overwrite the last answer.
    if (answer && cursor.waiting && !cursor.selected.length) return;
    answers.give(
      items.filter((item) => cursor.targets.includes(item.clip.id)),
      answer,
    );
    if (answer) cursor.advance(cursor.targets, (id) => open.includes(id));
  }

  function undo() {
    const undone = answers.undo();
    const shown = items.find((item) => undone.includes(item.clip.id));
    if (shown) cursor.moveTo(shown.clip.id);
    else if (undone.length)
      notifications.show({ message: `Undone, for ${count(undone.length, "clip")} on another screen.` });
  }

  const bindings: Binding[] = [
    ...CHOICES.map((answer) => ({
      keys: [ANSWERS[answer].key],
      does: ANSWERS[answer].word,
      run: () => give(answer),
    })),
    { keys: ["0"], does: "Clear the answer", run: () => give(null) },
    { keys: ["Ctrl+Z"], does: "Undo", run: undo },
    {
      keys: ["Ctrl+A"],
      does: revisiting ? "Select all" : "Select all unanswered",
      run: () => cursor.select(open),
    },
  ];
  useKeys("Answers", write ? bindings : []);

  function decorateWithAnswer(item: T): Decoration {
    const answer = answers.answerOf(item);
    const extra = decorate?.(item);
    return {
      figure: item.score?.toFixed(2),
      ...extra,
      marks: (
        <>
          {extra?.marks}
          {answer && <Mark kind={answer} />}
        </>
      ),
      controls:
        write &&
        CHOICES.map((choice) => {
          const { icon, word, key } = ANSWERS[choice];
          return (
            <CardButton
              key={key}
              icon={icon}
              label={word}
              shortcut={key}
              onClick={() => answers.give([item], choice)}
            />
          );
        }),
    };
  }

  return (
    <ClipGrid
      items={items}
      cursor={cursor}
      pager={pager}
      decorate={decorateWithAnswer}
      details={(item) => {
        const label = answers.savedLabel(item);
        return label && <History label={label.id} />;
      }}
      actions={
        write && (
          <>
            {CHOICES.map((answer) => (
              <KeyButton key={answer} shortcut={ANSWERS[answer].key} onClick={() => give(answer)}>
                {ANSWERS[answer].word}
              </KeyButton>
            ))}
            <KeyButton shortcut="Ctrl+Z" disabled={!answers.canUndo} onClick={undo}>
              Undo
            </KeyButton>
            {actions}
          </>
        )
      }
    />
  );
}
