import { Box, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { CamerasTab } from "../cameras/CamerasTab";
import { Tab } from "../ui/Tab";
import { Jobs } from "./Jobs";
import { projectQuery } from "./project";

export function ProjectTabs({ id }: { id: number }) {
  const project = useQuery(projectQuery(id)).data;
  if (!project) return null;
  const base = `/projects/${id}`;
  return (
    <>
      <Text c="dimmed" mr="sm" aria-hidden>
        /
      </Text>
      <Text size="sm" fw={600} mr="md" maw="18vw" flex="none" truncate>
        {project.name}
      </Text>
      <Tab to={`${base}/videos`}>Videos</Tab>
      <Tab to={`${base}/search`}>Search</Tab>
      <Tab to={`${base}/concepts`}>Concepts</Tab>
      <Tab to={`${base}/query`}>Query</Tab>
      <Tab to={`${base}/frames`}>Frames</Tab>
      <CamerasTab project={id} />
      <Tab to={`${base}/exchange`}>Import and export</Tab>
      <Tab to={`${base}/settings`}>Settings</Tab>
      <Box ml="auto">{project.pending_jobs > 0 && <Jobs project={project} />}</Box>
    </>
  );
}
