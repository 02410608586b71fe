import { Anchor, Button, Table } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";

import { rowsOf } from "../api/paging";
import type { Guideline } from "../api/types";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useRights } from "../session/session";
import { useUrlText } from "../ui/address";
import { count, moment, nameOf } from "../ui/format";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Loaded, More, type Pager } from "../ui/states";
import { GuidelineEditor } from "./GuidelineEditor";
import { useGuidelines, useTopic } from "./guidelines";
import { GuidelineText } from "./GuidelineText";

function Guidelines({ versions, pager }: { versions: Guideline[]; pager: Pager }) {
  const { review } = useRights();
  const [number, show] = useUrlText("version");
  const [editing, { open, close }] = useDisclosure();
  const [current] = versions;
  const shown = versions.find((version) => version.number === Number(number)) ?? current;
  useKeys("Guidelines", review ? [{ keys: ["E"], does: "Edit", run: open }] : []);
  const ofClips = useTopic().kind === "concepts";
  const forWriters = ofClips ? "To add an example, press M on a clip in Review." : "";
  const how = review ? forWriters : "A reviewer or an owner writes them.";
  return (
    <>
      <Section
        title={
          shown ? `Guidelines v${shown.number}${shown === current ? "" : ", replaced"}` : "No guidelines yet"
        }
        about={`The latest version is shown beside the ${ofClips ? "clips" : "frames"} to everyone who labels or reviews. ${how}`}
        action={
          editing ? (
            <Button size="xs" variant="default" onClick={close}>
              Cancel
            </Button>
          ) : (
            review && (
              <KeyButton shortcut="E" variant="filled" onClick={open}>
                Edit
              </KeyButton>
            )
          )
        }
      >
        {editing ? (
          <GuidelineEditor
            from={shown}
            current={current?.number ?? 0}
            onSaved={() => {
              close();
              show("");
            }}
          />
        ) : (
          shown && <GuidelineText guideline={shown} columns={4} />
        )}
      </Section>
      {versions.length > 1 && !editing && (
        <Section title="History">
          <Table>
            <Table.Tbody>
              {versions.map(({ number, rules, author, created_at }) => (
                <Table.Tr key={number}>
                  <Table.Td>
                    <Anchor component="button" inherit onClick={() => show(String(number))}>
                      v{number}
                    </Anchor>
                  </Table.Td>
                  <Table.Td>{count(rules.length, "rule")}</Table.Td>
                  <Table.Td c="dimmed">
                    {moment(created_at)} by {nameOf(author)}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
          <More pager={pager} />
        </Section>
      )}
    </>
  );
}

export function GuidelinesStep() {
  const { name } = useTopic();
  const query = useGuidelines();
  return (
    <Page title={`Guidelines · ${name}`}>
      <Loaded query={query}>{(data) => <Guidelines versions={rowsOf(data)} pager={query} />}</Loaded>
    </Page>
  );
}
