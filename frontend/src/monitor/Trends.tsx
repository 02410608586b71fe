import { Anchor, Badge, Group } from "@mantine/core";
import { Link } from "react-router";

import { rowsOf } from "../api/paging";
import type { Monitor } from "../api/types";
import { useAudits } from "../audits/audits";
import { Histograms, Series } from "../charts/charts";
import { count, day, estimate, percent } from "../ui/format";
import { Section } from "../ui/Section";
import { Hint, Loaded } from "../ui/states";

export function Drift({ monitor: { drift, periods } }: { monitor: Monitor }) {
  if (!drift.clips) {
    return <Section title="Drift" about="No clips have been added since this version was made." />;
  }
  return (
    <Section
      title="Drift"
      badge={
        drift.drifted ? <Badge color="orange">Scores drifted</Badge> : <Badge color="gray">None found</Badge>
      }
      about={`Yes to ${percent(drift.yes_share_now)} of ${count(drift.clips, "new clip")}, and to ${percent(drift.yes_share_before)} of those before. ${drift.drifted ? "Audit the new clips to see if precision has held." : "It takes many new videos to show drift."}`}
    >
      <Group align="start">
        <Histograms
          caption="Scores: new (filled), before (outline)"
          filled={drift.histogram_now}
          outlined={drift.histogram_before}
        />
        {periods.length > 1 && (
          <Series
            caption="Share of yes as clips were added"
            points={periods.map(({ until, yes_share }) => ({ label: day(until), value: yes_share }))}
          />
        )}
      </Group>
    </Section>
  );
}

export function AuditedPrecision({ concept }: { concept: number }) {
  const audits = useAudits(concept);
  const measured = rowsOf(audits.data).filter(({ precision }) => precision);
  const [latest] = measured;
  return (
    <Section
      title="Audited precision"
      about={
        latest && (
          <>
            v{latest.version}: {estimate(latest.precision)}
            <br />
            Recall: {estimate(latest.recall)}
          </>
        )
      }
    >
      <Loaded query={audits}>
        {() =>
          latest ? (
            <Group>
              <Series
                caption="Each audit, with its 95% interval"
                points={measured.toReversed().map((audit) => ({
                  ...audit.precision!,
                  label: `v${audit.version}, ${day(audit.created_at)}`,
                }))}
              />
            </Group>
          ) : (
            <Hint>
              Unknown until an{" "}
              <Anchor component={Link} to="../audit" inherit>
                audit
              </Anchor>{" "}
              is answered.
            </Hint>
          )
        }
      </Loaded>
    </Section>
  );
}
