import { Group, NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { useConcept } from "../concepts/concept";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { membersQuery } from "../organization/members";
import { useSession } from "../session/session";
import { useUrlChoice, useUrlText } from "../ui/address";
import { Choice } from "../ui/Choice";
import { nameOf } from "../ui/format";
import { Page } from "../ui/Page";
import { ReviewList } from "./ReviewList";
import { VideoFilter } from "./VideoFilter";

const ANSWERS = [
  { value: "", label: "All" },
  { value: "yes", label: "Yes" },
  { value: "no", label: "No" },
  { value: "skip", label: "Skip" },
] as const;

const STATUSES = [
  { value: "", label: "Any" },
  { value: "unsigned", label: "Unsigned" },
  { value: "approved", label: "Approved" },
  { value: "rejected", label: "Rejected" },
] as const;

const ORDERS = [
  { value: "mistakes", label: "Likely mistakes first" },
  { value: "newest", label: "Newest first" },
] as const;

export function ReviewStep() {
  const concept = useConcept();
  const { role } = useSession();
  const members = useQuery({ ...membersQuery, enabled: role !== "guest" }).data ?? [];
  const [answer, setAnswer] = useUrlChoice("answer", ANSWERS);
  const [status, setStatus] = useUrlChoice("status", STATUSES);
  const [order, setOrder] = useUrlChoice("order", ORDERS);
  const [author, setAuthor] = useUrlText("author");
  const [video, setVideo] = useUrlText("video");
  const [round, setRound] = useState(0);
  const reload = () => setRound(round + 1);
  useKeys("Review", [{ keys: ["R"], does: "Filter and sort the list again", run: reload }]);

  const filter = {
    answer: answer || undefined,
    status: status || undefined,
    author: Number(author) || undefined,
    video: Number(video) || undefined,
    order,
  };
  return (
    <Page title={`Review · ${concept.name}`}>
      <Group gap="xs">
        <Choice label="Answer" value={answer} options={ANSWERS} onChange={setAnswer} />
        <Choice label="Sign-off" value={status} options={STATUSES} onChange={setStatus} />
        <NativeSelect
          size="xs"
          w={130}
          aria-label="Author"
          data={[
            { value: "", label: "By anyone" },
            ...members.map(({ user }) => ({ value: String(user.id), label: nameOf(user) })),
          ]}
          value={author}
          onChange={(event) => setAuthor(event.target.value)}
        />
        <VideoFilter value={filter.video} onChange={setVideo} />
        <NativeSelect
          size="xs"
          aria-label="Order"
          data={ORDERS}
          value={order}
          onChange={(event) => setOrder(event.target.value as typeof order)}
        />
        <KeyButton shortcut="R" ml="auto" onClick={reload}>
          Refresh
        </KeyButton>
      </Group>
      <ReviewList key={JSON.stringify([filter, round])} filter={filter} round={round} />
    </Page>
  );
}
