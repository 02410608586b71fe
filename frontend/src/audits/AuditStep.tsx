import { Anchor, Group, NativeSelect, Table } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";

import { api, body } from "../api/client";
import { byId, rowsOf } from "../api/paging";
import type { Audit, Interval, Version } from "../api/types";
import { useConcept } from "../concepts/concept";
import { NotDeployed } from "../deploy/NotDeployed";
import { useRights } from "../session/session";
import { useUrlText } from "../ui/address";
import { Form } from "../ui/Form";
import { estimate, moment } from "../ui/format";
import { Headings } from "../ui/Headings";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Hint, Loaded, More } from "../ui/states";
import { useVersions } from "../versions/versions";
import { scopeOf, useAudits } from "./audits";

function StartAudit({ versions }: { versions: Version[] }) {
  const navigate = useNavigate();
  const [number] = useUrlText("version");
  const first = versions.find((each) => each.number === Number(number)) ?? versions.find(({ live }) => live);
  const start = useMutation({
    mutationFn: (field: (name: string) => string) =>
      body(
        api.POST("/api/v1/versions/{id}/audits/", {
          ...byId(Number(field("version"))),
          body: { size: Number(field("size")), new_only: field("scope") === "new" },
        }),
      ),
    onSuccess: ({ id }) => navigate(String(id)),
    meta: { inline: true },
  });
  return (
    <Form mutation={start} submit="Start audit" onSubmit={start.mutate}>
      <Group gap="xs">
        <NativeSelect
          name="version"
          label="Version"
          defaultValue={first?.id}
          data={versions.map(({ id, number, live }) => ({
            value: String(id),
            label: `v${number}${live ? ", live" : ""}`,
          }))}
        />
        <NativeSelect
          name="scope"
          label="Drawn from"
          data={[
            { value: "all", label: "The whole catalog" },
            { value: "new", label: "Clips added since the last audit" },
          ]}
        />
        <NativeSelect name="size" label="Sample size" defaultValue="80" data={["20", "40", "80", "200"]} />
      </Group>
    </Form>
  );
}

function AuditRow({ audit }: { audit: Audit }) {
  const measured = (interval: Interval | null) => (audit.left ? "–" : estimate(interval));
  return (
    <Table.Tr>
      <Table.Td>
        <Anchor component={Link} to={String(audit.id)} inherit>
          {moment(audit.created_at)}
        </Anchor>
      </Table.Td>
      <Table.Td>v{audit.version}</Table.Td>
      <Table.Td>
        {scopeOf(audit)}
        {audit.left > 0 && `, ${audit.left} to answer`}
      </Table.Td>
      <Table.Td>{measured(audit.precision)}</Table.Td>
      <Table.Td>{measured(audit.recall)}</Table.Td>
    </Table.Tr>
  );
}

function Audits() {
  const audits = useAudits(useConcept().id);
  return (
    <Section title="Audits">
      <Loaded query={audits}>
        {(data) =>
          rowsOf(data).length ? (
            <Table>
              <Headings names={["Started", "Version", "Sample", "Precision", "Recall"]} />
              <Table.Tbody>
                {rowsOf(data).map((audit) => (
                  <AuditRow key={audit.id} audit={audit} />
                ))}
              </Table.Tbody>
            </Table>
          ) : (
            <Hint>None yet. Until there is one, precision and recall on the catalog are unknown.</Hint>
          )
        }
      </Loaded>
      <More pager={audits} />
    </Section>
  );
}

export function AuditStep() {
  const { id, name } = useConcept();
  const { write } = useRights();
  return (
    <Page title={`Audit · ${name}`}>
      <Loaded query={useVersions(id)}>
        {(versions) => {
          const ready = versions.filter(({ status }) => status === "ready");
          if (!ready.length)
            return <NotDeployed>An audit measures a version on the whole catalog.</NotDeployed>;
          return (
            <>
              {write && (
                <Section
                  title="New audit"
                  about="Answer a random sample without seeing its scores. That gives a version’s precision and recall on the catalog, and a threshold for the precision that you want."
                >
                  <StartAudit versions={ready} />
                </Section>
              )}
              <Audits />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
