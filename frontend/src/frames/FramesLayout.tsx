import { Button, VisuallyHidden } from "@mantine/core";
import { IconArrowBackUp } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link, Outlet, useLocation, useNavigate, useParams } from "react-router";

import { useKeys } from "../keys/useKeys";
import { useProject } from "../projects/project";
import { KINDS, readQueue, type Kind } from "../track-review/queue";
import { Tab } from "../ui/Tab";
import classes from "./frames.module.css";

const POLL_MS = 30_000;

/** Leads an author to their rejected work and the reviewers' comments. */
function Returned({ kind, label }: { kind: Kind; label: string }) {
  const { id } = useProject();
  const { data } = useQuery({
    queryKey: ["returned", id, kind],
    queryFn: async () => (await readQueue(id, kind, "returned", { limit: 1 })).data!.results,
    refetchInterval: POLL_MS,
  });
  if (!data?.length) return null;
  return (
    <Button
      component={Link}
      to={`review?kind=${kind}&show=returned`}
      size="compact-xs"
      variant="light"
      color="grape"
      ml="xs"
      leftSection={<IconArrowBackUp size={14} />}
    >
      {label} returned to you
    </Button>
  );
}

export function FramesLayout() {
  const { video } = useParams();
  const { search, pathname } = useLocation();
  const navigate = useNavigate();
  const other = `${pathname.includes("/mask-editor/") ? "editor" : "mask-editor"}/${video}${search}`;
  const switching = { keys: ["B"], does: "Boxes or masks on this frame", run: () => void navigate(other) };
  useKeys("Editors", video ? [switching] : []);
  return (
    <>
      <VisuallyHidden component="h1">Work on frames</VisuallyHidden>
      <nav className={classes.steps} aria-label="Steps">
        <Tab to="sample">Sample</Tab>
        <Tab to="queue">Queue</Tab>
        {video && <Tab to={`editor/${video}${search}`}>Editor</Tab>}
        {video && <Tab to={`mask-editor/${video}${search}`}>Mask editor</Tab>}
        <Tab to="masks">Masks</Tab>
        <Tab to="review">Review</Tab>
        <Tab to="detector">Detector</Tab>
        <Tab to="count">Count</Tab>
        <Tab to="classes">Classes</Tab>
        <Tab to="guidelines">Guidelines</Tab>
        {KINDS.map((each) => (
          <Returned key={each.value} kind={each.value} label={each.label} />
        ))}
      </nav>
      <div className={classes.step}>
        <Outlet />
      </div>
    </>
  );
}
