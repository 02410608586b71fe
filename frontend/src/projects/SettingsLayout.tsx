import { Group } from "@mantine/core";
import { Outlet } from "react-router";

import { useRights } from "../session/session";
import { Page } from "../ui/Page";
import { Hint } from "../ui/states";
import { Tab } from "../ui/Tab";
import { useProject } from "./project";

export function SettingsLayout() {
  const { name } = useProject();
  const { own } = useRights();
  return (
    <Page title={`Settings · ${name}`} width={960}>
      {own ? (
        <Group component="nav" aria-label="Settings" gap={0} h={36}>
          <Tab to="general">General</Tab>
          <Tab to="roles">Roles</Tab>
          <Tab to="webhooks">Webhooks</Tab>
          <Tab to="buckets">Buckets</Tab>
        </Group>
      ) : (
        <Hint>Only an owner can change a project’s settings.</Hint>
      )}
      <Outlet />
    </Page>
  );
}
