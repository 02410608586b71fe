import { Group, Stack, Text, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconTag } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import type { Concept } from "../api/types";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { LinkCard, LinkCards } from "../ui/LinkCard";
import { Page } from "../ui/Page";
import { Restorable } from "../ui/Restorable";
import { Empty, Hint, Loaded } from "../ui/states";
import { Poster } from "../videos/Poster";
import { conceptsQuery, useRestoreConcept } from "./concept";
import { NewConcept } from "./ConceptForm";

function ConceptCard({ concept }: { concept: Concept }) {
  const { id, counts } = concept;
  const { solo } = useProject();
  const example = useQuery({
    queryKey: ["example", id],
    queryFn: () =>
      body(
        api.GET("/api/v1/concepts/{id}/labels/", {
          params: { path: { id }, query: { answer: "yes", order: "newest", limit: 1 } },
        }),
      ),
    enabled: counts.yes > 0,
    refetchOnWindowFocus: false,
  });
  return (
    <LinkCard to={`${id}/${counts.yes ? "learn" : "search"}`}>
      <Poster url={example.data?.results[0]?.clip.thumbnail_url} />
      <Stack gap={2} p="sm">
        <Text fw={600} truncate>
          {concept.name}
        </Text>
        <Hint>
          {counts.yes} yes · {counts.no} no
          {!solo && counts.unsigned > 0 && ` · ${counts.unsigned} to sign off`}
        </Hint>
      </Stack>
    </LinkCard>
  );
}

function DeletedConcepts() {
  const deleted = useQuery(conceptsQuery(useProject().id, true)).data;
  return <Restorable title="Deleted concepts" rows={deleted} onRestore={useRestoreConcept().mutate} />;
}

export function ConceptsPage() {
  const project = useProject();
  const { write, own } = useRights();
  const concepts = useQuery(conceptsQuery(project.id));
  const [creating, { open, close }] = useDisclosure();
  useKeys("Concepts", write ? [{ keys: ["N"], does: "New concept", run: open }] : []);
  return (
    <Page headed title={`Concepts · ${project.name}`} width={1200}>
      <Group justify="space-between">
        <Title order={1}>Concepts</Title>
        {write && (
          <KeyButton shortcut="N" variant="filled" onClick={open}>
            New concept
          </KeyButton>
        )}
      </Group>
      <Loaded query={concepts}>
        {(rows) =>
          rows.length ? (
            <LinkCards>
              {rows.map((concept) => (
                <ConceptCard key={concept.id} concept={concept} />
              ))}
            </LinkCards>
          ) : (
            <Empty icon={IconTag} title="No concepts yet">
              A concept is one yes-or-no question about a clip, such as “aerial shot”. Search for it, answer
              what comes up, and deploy a classifier. {write && "Press N to start one."}
            </Empty>
          )
        }
      </Loaded>
      {own && <DeletedConcepts />}
      <NewConcept opened={creating} onClose={close} />
    </Page>
  );
}
