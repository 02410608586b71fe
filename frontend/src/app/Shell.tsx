import {
  ActionIcon,
  Avatar,
  Group,
  Menu,
  Tooltip,
  UnstyledButton,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { IconMoon, IconSun } from "@tabler/icons-react";
import { Link, Outlet, ScrollRestoration, useParams } from "react-router";

import { Help } from "../keys/Help";
import { UnsentWork } from "../labels/UnsentWork";
import { OrganizationSwitcher } from "../organization/OrganizationSwitcher";
import { ProjectTabs } from "../projects/ProjectTabs";
import { useSession } from "../session/session";
import { SignOnRefusal } from "../session/SingleSignOn";
import { useSignOut } from "../session/useSignOut";
import { Tab } from "../ui/Tab";
import { UploadTray } from "../uploads/UploadTray";
import logo from "./logo.svg";
import classes from "./shell.module.css";

function AccountMenu() {
  const { user, role } = useSession();
  const signOut = useSignOut();
  return (
    <Menu position="bottom-end" shadow="md" width={260}>
      <Menu.Target>
        <UnstyledButton aria-label="Account menu">
          <Avatar size={28} color="indigo" />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          {user.email} · {role}
        </Menu.Label>
        <Menu.Item component={Link} to="/organization/account">
          Account
        </Menu.Item>
        <Menu.Item component={Link} to="/organization/tokens">
          API tokens
        </Menu.Item>
        <Menu.Divider />
        <Menu.Item onClick={signOut}>Sign out</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

function SchemeToggle() {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  return (
    <Tooltip label={`Switch to ${other}`}>
      <ActionIcon aria-label={`Switch to ${other}`} onClick={() => setColorScheme(other)}>
        {other === "dark" ? <IconMoon size={18} /> : <IconSun size={18} />}
      </ActionIcon>
    </Tooltip>
  );
}

export function Shell() {
  const { organization } = useSession();
  const { project } = useParams();
  return (
    <>
      <header className={classes.header}>
        <Link to="/" className={classes.home} title="All projects">
          <img src={logo} alt="" width={24} />
          <span>{organization.name}</span>
        </Link>
        <OrganizationSwitcher />
        <nav className={classes.tabs} aria-label="Main">
          {project ? (
            <ProjectTabs id={Number(project)} />
          ) : (
            <>
              <Tab to="/">Projects</Tab>
              <Tab to="/overview">Overview</Tab>
              <Tab to="/organization">Organization</Tab>
            </>
          )}
        </nav>
        <Group gap="xs" wrap="nowrap" flex="none">
          <UnsentWork />
          <UploadTray />
          <Help />
          <SchemeToggle />
          <AccountMenu />
        </Group>
      </header>
      <main>
        <SignOnRefusal />
        <Outlet />
      </main>
      <ScrollRestoration />
    </>
  );
}
