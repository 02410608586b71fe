import { ActionIcon, Divider, Group, NavLink, SimpleGrid, Text, Title, Tooltip } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import {
  IconActivity,
  IconBook,
  IconChecklist,
  IconDice5,
  IconPencil,
  IconRocket,
  IconSchool,
  IconSearch,
} from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, Outlet, useMatch, useNavigate } from "react-router";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Concept } from "../api/types";
import { GuidelinesPanel } from "../guidelines/GuidelinesPanel";
import { useKeys } from "../keys/useKeys";
import { UndoContext, type Undoable } from "../labels/useAnswers";
import { DraftQuality } from "../learn/DraftQuality";
import { useProject } from "../projects/project";
import { Returned } from "../review/Returned";
import { useRights } from "../session/session";
import { useIdParam } from "../ui/address";
import { Loaded } from "../ui/states";
import { Store } from "../ui/store";
import { useVersions } from "../versions/versions";
import { ConceptContext } from "./concept";
import { EditConcept } from "./ConceptForm";
import classes from "./workspace.module.css";

/** The steps at which clips are answered. */
const LABELLING = ["search", "learn", "review", "audit", "monitor"];

function useStep(): string {
  return useMatch("/projects/:project/concepts/:concept/:step/*")?.params.step ?? "";
}

function Steps({ concept }: { concept: Concept }) {
  const { solo } = useProject();
  const current = useStep();
  const navigate = useNavigate();
  const live = useVersions(concept.id).data?.find((version) => version.live);
  const { unsigned } = concept.counts;
  const steps = [
    { to: "search", label: "Search", icon: IconSearch },
    { to: "learn", label: "Learn", icon: IconSchool },
    {
      to: "review",
      label: "Review",
      icon: IconChecklist,
      note: unsigned && !solo ? `${unsigned} unsigned` : "",
    },
    { to: "guidelines", label: "Guidelines", icon: IconBook },
    { to: "deploy", label: "Deploy", icon: IconRocket, note: live && `v${live.number} live` },
    { to: "audit", label: "Audit", icon: IconDice5 },
    { to: "monitor", label: "Monitor", icon: IconActivity },
  ];
  const index = steps.findIndex(({ to }) => to === current);
  function step(key: string) {
    const next = steps[index + (key === "]" ? 1 : -1)];
    if (next) void navigate(next.to);
  }
  useKeys("Concept", [{ keys: ["[", "]"], does: "Previous or next step", run: step }]);
  return (
    <nav aria-label="Steps">
      {steps.map(({ to, label, icon: Icon, note }, position) => (
        <NavLink
          key={to}
          component={Link}
          to={to}
          label={label}
          bdrs="sm"
          py={6}
          aria-current={position === index ? "page" : undefined}
          leftSection={<Icon size={16} />}
          rightSection={<Text size="xs">{note}</Text>}
        />
      ))}
    </nav>
  );
}

function Sidebar({ concept }: { concept: Concept }) {
  const { write } = useRights();
  const [editing, { open, close }] = useDisclosure();
  return (
    <aside className={classes.sidebar}>
      <div>
        <Group justify="space-between" wrap="nowrap" align="start" gap={4}>
          <Title order={1} size="h2" pt={3} miw={0}>
            {concept.name}
          </Title>
          {write && (
            <Tooltip label="Edit concept">
              <ActionIcon aria-label="Edit concept" onClick={open}>
                <IconPencil size={16} />
              </ActionIcon>
            </Tooltip>
          )}
        </Group>
        <Text size="sm" c="dimmed" className={classes.description}>
          {concept.description}
        </Text>
      </div>
      <Steps concept={concept} />
      <Divider />
      <SimpleGrid cols={3} spacing={0} role="group" aria-label="Label counts">
        {(["yes", "no", "skip"] as const).map((answer) => (
          <Link key={answer} to={`review?answer=${answer}`} className={classes.count}>
            <b>{concept.counts[answer].toLocaleString()}</b> {answer}
          </Link>
        ))}
      </SimpleGrid>
      <DraftQuality concept={concept} />
      <Returned />
      <EditConcept concept={concept} opened={editing} onClose={close} />
    </aside>
  );
}

function ConceptScope({ concept }: { concept: Concept }) {
  const step = useStep();
  const [history] = useState(() => new Store<Undoable[]>([]));
  return (
    <ConceptContext value={concept}>
      <UndoContext value={history}>
        <div className={classes.workspace}>
          <Sidebar concept={concept} />
          <Outlet />
          {LABELLING.includes(step) && <GuidelinesPanel />}
        </div>
      </UndoContext>
    </ConceptContext>
  );
}

export function Workspace() {
  const id = useIdParam("concept");
  const concept = useQuery({
    queryKey: ["concept", id],
    queryFn: () => body(api.GET("/api/v1/concepts/{id}/", byId(id))),
  });
  return <Loaded query={concept}>{(data) => <ConceptScope key={id} concept={data} />}</Loaded>;
}
