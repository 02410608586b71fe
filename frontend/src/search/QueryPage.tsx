import { Button, Code, Group, Stack, Text } from "@mantine/core";
import { IconFilter, IconRocket } from "@tabler/icons-react";
import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Link, useSearchParams } from "react-router";

import { HOLD_STILL } from "../api/cache";
import { api } from "../api/client";
import { paged } from "../api/paging";
import { ScoredClips } from "../clips/ScoredClips";
import { overviewQuery, useProject } from "../projects/project";
import { useUrlText } from "../ui/address";
import { Choice } from "../ui/Choice";
import { FilterInput } from "../ui/FilterInput";
import { Page } from "../ui/Page";
import { Section } from "../ui/Section";
import { Empty, Loaded } from "../ui/states";

const GROUPS = ["all", "any", "none"] as const;
const PARTS = [
  { value: "", label: "Ignore" },
  { value: "all", label: "Must be" },
  { value: "any", label: "One of" },
  { value: "none", label: "Must not" },
] as const;

/** The screen's query string is the API's. */
function Matches({ params }: { params: URLSearchParams }) {
  const { id } = useProject();
  const [all, any, none] = GROUPS.map((group) => params.getAll(group).map(Number));
  const query = { all, any, none, text: params.get("text") ?? undefined, pictures: true, limit: 24 };
  const matches = useInfiniteQuery({
    ...HOLD_STILL,
    // The link to the next page repeats parameters, of which `position` holds only the last.
    ...paged(["query", id, query], (position) =>
      api.GET("/api/v1/projects/{id}/query/", { params: { path: { id }, query: { ...position, ...query } } }),
    ),
  });
  return (
    <ScoredClips
      query={matches}
      empty="No clip matches. Ask for less."
      decorate={({ score, concepts }) => ({
        figure: score.toFixed(2),
        note: concepts.map(({ concept, decision }) => `${concept}: ${decision ? "yes" : "no"}`).join(" · "),
      })}
    />
  );
}

function Query({ concepts }: { concepts: { id: number; name: string }[] }) {
  const project = useProject();
  const [params, setParams] = useSearchParams();
  const [text, setText] = useUrlText("text");
  const asked = GROUPS.some((group) => params.has(group));

  function place(id: number, part: string) {
    const next = new URLSearchParams(location.search);
    for (const group of GROUPS) next.delete(group, String(id));
    if (part) next.append(part, String(id));
    setParams(next, { replace: true });
  }
  return (
    <>
      <Section
        title="Combine concepts"
        about="Clips match by the live versions’ decisions, the surest first. With a text, the most like it come first."
        action={<FilterInput label="Rank by a text" value={text} onChange={setText} />}
      >
        <Group gap="sm" mah={200} style={{ columnGap: 24, overflowY: "auto" }}>
          {concepts.map(({ id, name }) => (
            <Stack key={id} gap={2}>
              <Text size="sm" fw={500} maw={290} truncate>
                {name}
              </Text>
              <Choice
                label={name}
                value={GROUPS.find((group) => params.has(group, String(id))) ?? ""}
                options={PARTS}
                onChange={(part) => place(id, part)}
              />
            </Stack>
          ))}
        </Group>
        {asked && <Code block>{`GET /api/v1/projects/${project.id}/query/?${params}`}</Code>}
      </Section>
      {asked ? (
        <Matches key={String(params)} params={params} />
      ) : (
        <Empty icon={IconFilter} title="Choose a concept above">
          For example: aerial and day, but not interior.
        </Empty>
      )}
    </>
  );
}

export function QueryPage() {
  const { id, name } = useProject();
  const toConcepts = (
    <Button component={Link} to="../concepts">
      Go to concepts
    </Button>
  );
  return (
    <Page title={`Query · ${name}`}>
      <Loaded query={useQuery(overviewQuery)}>
        {(projects) => {
          const { concepts = [] } = projects.find(({ project }) => project.id === id) ?? {};
          const live = concepts.filter((concept) => concept.live_version);
          return live.length ? (
            <Query concepts={live} />
          ) : (
            <Empty icon={IconRocket} title="No concept is deployed" action={toConcepts}>
              Deploy some, and combine them here.
            </Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}
