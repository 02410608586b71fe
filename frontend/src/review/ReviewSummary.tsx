import { Anchor, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import { useConcept } from "../concepts/concept";
import { useRights } from "../session/session";
import { count, percent } from "../ui/format";
import { useWaiting } from "./queues";

function ToSignOff() {
  const waiting = useWaiting("unsigned");
  if (waiting === undefined) return null;
  if (!waiting) return "Nothing waits for your sign-off. ";
  return (
    <>
      <Anchor component={Link} to="?status=unsigned&author=others" inherit>
        {count(waiting, "label")} to sign off
      </Anchor>
      .{" "}
    </>
  );
}

function Agreement() {
  const { id, counts } = useConcept();
  const { data } = useQuery({
    queryKey: ["agreement", id, counts.yes, counts.no],
    queryFn: () => body(api.GET("/api/v1/concepts/{id}/agreement/", byId(id))),
    placeholderData: keepPreviousData,
  });
  if (!data || data.agreement === null) return null;
  return (
    <>
      Agreement is {percent(data.agreement)} on {count(data.clips, "clip")} answered by several
      {data.alpha !== null && ` (alpha ${data.alpha.toFixed(2)})`}.{" "}
      {counts.disputed > 0 && (
        <Anchor component={Link} to="?status=disputed" inherit>
          Settle {count(counts.disputed, "disagreement")}
        </Anchor>
      )}
    </>
  );
}

export function ReviewSummary() {
  const { review } = useRights();
  return (
    <Text size="sm" mih="1lh">
      {review ? <ToSignOff /> : "A reviewer signs labels off; you can correct them. "}
      <Agreement />
    </Text>
  );
}
