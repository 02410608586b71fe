import { Progress } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { HOLD_STILL } from "../api/cache";
import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Audit, Item } from "../api/types";
import { GridSkeleton } from "../clips/GridSkeleton";
import { useCursor } from "../clips/useCursor";
import { useConcept } from "../concepts/concept";
import { AnswerGrid } from "../labels/AnswerGrid";
import { Mark } from "../labels/marks";
import { useAnswers } from "../labels/useAnswers";
import { useIdParam } from "../ui/address";
import { Estimate, Figures } from "../ui/Figures";
import { moment } from "../ui/format";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Hint, Loaded } from "../ui/states";
import { scopeOf } from "./audits";
import { Calibrate } from "./Calibrate";

const isRejected = ({ label }: Item) => label?.sign_off?.verdict === "rejected";

function SampleGrid({ items }: { items: Item[] }) {
  const answers = useAnswers(useConcept().id, "audit");
  const cursor = useCursor(items.map((item) => item.clip.id));
  function decorate(item: Item) {
    const signOff = answers.savedLabel(item)?.sign_off;
    return { marks: signOff && <Mark kind={signOff.verdict} />, note: signOff?.comment };
  }
  return <AnswerGrid revisiting items={items} cursor={cursor} answers={answers} decorate={decorate} />;
}

/** The clips that lacked an answer when the screen opened. */
function Sample({ audit: { id } }: { audit: Audit }) {
  const sample = useQuery({
    ...HOLD_STILL,
    queryKey: ["sample", id],
    queryFn: () => body(api.GET("/api/v1/audits/{id}/clips/", byId(id))),
  });
  return (
    <Loaded query={sample} waiting={<GridSkeleton />}>
      {({ results }) => (
        <SampleGrid items={results.filter((item) => !item.label?.answer || isRejected(item))} />
      )}
    </Loaded>
  );
}

function Standing({ audit }: { audit: Audit }) {
  const title = `Audit of version ${audit.version}`;
  if (audit.left) {
    return (
      <>
        <Section
          title={title}
          about={`${audit.left} to answer, in a sample of ${scopeOf(audit)}. The estimate comes with the last answer.`}
        >
          <Progress size="sm" value={100 * (1 - audit.left / audit.size)} aria-label="Answered" />
        </Section>
        <Sample audit={audit} />
      </>
    );
  }
  return (
    <>
      <Section
        title={title}
        about={`A random sample of ${scopeOf(audit)}, drawn ${moment(audit.created_at)}.`}
      >
        <Figures>
          <Estimate name="Precision" interval={audit.precision} />
          <Estimate name="Recall" interval={audit.recall} />
        </Figures>
        <Hint>
          In brackets, the 95% interval. For the recall of a rare concept, go by the interval: a short audit
          meets few of the misses, so the estimate tends to be too high.
        </Hint>
      </Section>
      <Calibrate audit={audit} />
    </>
  );
}

export function AuditPage() {
  const concept = useConcept();
  const id = useIdParam("audit");
  const audit = useQuery({
    // Under the concept's key, it is read again after each answer.
    queryKey: ["concept", concept.id, "audit", id],
    queryFn: () => body(api.GET("/api/v1/audits/{id}/", byId(id))),
  });
  return (
    <Page title={`Audit · ${concept.name}`}>
      <Loaded query={audit}>{(data) => <Standing key={id} audit={data} />}</Loaded>
    </Page>
  );
}
