import { Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import type { Camera } from "../api/types";
import { Bars } from "../charts/charts";
import { useClasses } from "../tracks/classes";
import { useUrlChoice } from "../ui/address";
import { Choice } from "../ui/Choice";
import { Figure, Figures } from "../ui/Figures";
import { day } from "../ui/format";
import { Section } from "../ui/Section";
import { Hint, Loaded } from "../ui/states";

const BUCKETS = [
  { value: "minute", label: "Last hour", shown: 60, pollMs: 3000 },
  { value: "hour", label: "2 days", shown: 48, pollMs: 15_000 },
  { value: "day", label: "90 days", shown: 90, pollMs: 60_000 },
] as const;
type Bucket = (typeof BUCKETS)[number]["value"];

/** The start of the bucket that is this many before the present one, by the browser's clock. */
function startBack(bucket: Bucket, back: number): Date {
  const now = new Date();
  if (bucket === "day") return new Date(now.getFullYear(), now.getMonth(), now.getDate() - back);
  const minutes = bucket === "hour" ? now.getMinutes() + 60 * back : back;
  return new Date((Math.floor(now.getTime() / 60_000) - minutes) * 60_000);
}

function written(start: Date, bucket: Bucket): string {
  if (bucket === "day") return day(start.toISOString());
  const weekday = bucket === "hour" ? "short" : undefined;
  return start.toLocaleTimeString(undefined, { weekday, hour: "numeric", minute: "2-digit" });
}

export function Counts({ camera: { id, totals } }: { camera: Camera }) {
  const [bucket, setBucket] = useUrlChoice<Bucket>("counts", BUCKETS);
  const { shown, pollMs } = BUCKETS.find((each) => each.value === bucket)!;
  const counted = useClasses().data?.filter((each) => totals[each.id]) ?? [];
  const query = useQuery({
    queryKey: ["counts", id, bucket],
    queryFn: async () => {
      const starts = Array.from({ length: shown }, (_, index) => startBack(bucket, shown - 1 - index));
      const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
      const query = { bucket, start: starts[0]!.toISOString(), time_zone: timeZone };
      return {
        starts,
        ...(await body(api.GET("/api/v1/cameras/{id}/counts/", { params: { path: { id }, query } }))),
      };
    },
    enabled: counted.length > 0,
    refetchInterval: pollMs,
  });
  return (
    <Section
      title="Counts"
      action={
        counted.length > 0 && <Choice label="Period" value={bucket} options={BUCKETS} onChange={setBucket} />
      }
    >
      {counted.length ? (
        <>
          <Figures>
            {counted.map((each) => (
              <Figure key={each.id} name={`${each.name}, in all`} value={totals[each.id]!.toLocaleString()} />
            ))}
          </Figures>
          <Loaded query={query}>
            {({ starts, results }) => (
              <Group>
                {counted.map((each) => {
                  const own = results.filter((row) => row.object_class === each.id);
                  const counts = new Map(own.map((row) => [Date.parse(row.start), row.count]));
                  const points = starts.map((start) => ({
                    label: written(start, bucket),
                    value: counts.get(start.getTime()) ?? 0,
                  }));
                  return <Bars key={each.id} caption={`${each.name}, each ${bucket}`} points={points} />;
                })}
              </Group>
            )}
          </Loaded>
        </>
      ) : (
        <Hint>No object has been counted yet. Each counts once, however many frames show it.</Hint>
      )}
    </Section>
  );
}
