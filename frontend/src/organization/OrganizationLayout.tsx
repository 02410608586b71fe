import { Group } from "@mantine/core";
import { Navigate, Outlet } from "react-router";

import { useRights, useSession } from "../session/session";
import { Page } from "../ui/Page";
import { Tab } from "../ui/Tab";

export function OrganizationHome() {
  return <Navigate to={useRights().read ? "members" : "tokens"} replace />;
}

export function OrganizationLayout() {
  const { organization } = useSession();
  const { read, own } = useRights();
  return (
    <Page title={organization.name} width={960}>
      <Group component="nav" aria-label="Organization" gap={0} h={36}>
        {read && <Tab to="members">Members</Tab>}
        <Tab to="tokens">API tokens</Tab>
        {own && <Tab to="log">Audit log</Tab>}
        {own && <Tab to="settings">Settings</Tab>}
        <Tab to="account">Account</Tab>
      </Group>
      <Outlet />
    </Page>
  );
}
