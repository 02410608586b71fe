import { Group } from "@mantine/core";
import { useState } from "react";

import { useConcept } from "../concepts/concept";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { usePeople } from "../organization/members";
import { useSession } from "../session/session";
import { useUrlChoice, useUrlText } from "../ui/address";
import { Choice } from "../ui/Choice";
import { FilterSelect, idOptions } from "../ui/FilterSelect";
import { Page } from "../ui/Page";
import { ReviewList } from "./ReviewList";
import { ReviewSummary } from "./ReviewSummary";
import { VideoFilter } from "./VideoFilter";

const ANSWERS = [
  { value: "", label: "All" },
  { value: "yes", label: "Yes" },
  { value: "no", label: "No" },
  { value: "skip", label: "Skip" },
] as const;

const STATUSES = [
  { value: "", label: "Signed or not" },
  { value: "unsigned", label: "Unsigned" },
  { value: "approved", label: "Approved" },
  { value: "rejected", label: "Rejected" },
  { value: "disputed", label: "Disputed" },
] as const;

const ORDERS = [
  { value: "mistakes", label: "Likely mistakes first" },
  { value: "newest", label: "Newest first" },
] as const;

export function ReviewStep() {
  const concept = useConcept();
  const { user } = useSession();
  const people = usePeople();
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
    not_author: author === "others" ? user.id : undefined,
    video: Number(video) || undefined,
    order,
  };
  return (
    <Page title={`Review · ${concept.name}`}>
      <Group gap="xs">
        <Choice label="Answer" value={answer} options={ANSWERS} onChange={setAnswer} />
        <FilterSelect label="Sign-off" value={status} options={STATUSES} onChange={setStatus} />
        <FilterSelect
          label="Author"
          value={author}
          options={[...idOptions("By anyone", people), { value: "others", label: "By others" }]}
          onChange={setAuthor}
        />
        <VideoFilter value={filter.video} onChange={setVideo} />
        <FilterSelect label="Order" value={order} options={ORDERS} onChange={setOrder} />
        <KeyButton shortcut="R" ml="auto" onClick={reload}>
          Refresh
        </KeyButton>
      </Group>
      <ReviewSummary />
      <ReviewList key={JSON.stringify([filter, round])} filter={filter} round={round} />
    </Page>
  );
}
