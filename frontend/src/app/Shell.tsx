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
import { useDisclosure } from "@mantine/hooks";
import { IconMoon, IconSun } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { Link, Outlet, ScrollRestoration, useParams } from "react-router";

import { api } from "../api/client";
import { Help } from "../keys/Help";
import { UnsentAnswers } from "../labels/UnsentAnswers";
import { NewOrganization } from "../organization/NewOrganizationForm";
import { ProjectTabs } from "../projects/ProjectTabs";
import { startOver, useSession } from "../session/session";
import { useSignOut } from "../session/useSignOut";
import { nameOf } from "../ui/format";
import { Tab } from "../ui/Tab";
import { UploadTray } from "../uploads/UploadTray";
import logo from "./logo.svg";
import classes from "./shell.module.css";

function AccountMenu() {
  const { user, role, organization, organizations } = useSession();
  const [creating, { open, close }] = useDisclosure();
  const signOut = useSignOut();
  const switchTo = useMutation({
    mutationFn: (id: number) => api.PATCH("/api/v1/session/", { body: { organization: id } }),
    onSuccess: startOver,
  });
  return (
    <>
      <Menu position="bottom-end" shadow="md" width={260}>
        <Menu.Target>
          <UnstyledButton aria-label="Account menu">
            <Avatar size={28} name={nameOf(user)} color="indigo" />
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
          {organizations
            .filter(({ id }) => id !== organization.id)
            .map(({ id, name }) => (
              <Menu.Item key={id} onClick={() => switchTo.mutate(id)}>
                Switch to {name}
              </Menu.Item>
            ))}
          <Menu.Item onClick={open}>New organization</Menu.Item>
          <Menu.Divider />
          <Menu.Item onClick={signOut}>Sign out</Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <NewOrganization opened={creating} onClose={close} />
    </>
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
        <nav className={classes.tabs} aria-label="Main">
          {project ? (
            <ProjectTabs id={Number(project)} />
          ) : (
            <>
              <Tab to="/">Projects</Tab>
              <Tab to="/organization">Organization</Tab>
            </>
          )}
        </nav>
        <Group gap="xs" wrap="nowrap" flex="none">
          <UnsentAnswers />
          <UploadTray />
          <Help />
          <SchemeToggle />
          <AccountMenu />
        </Group>
      </header>
      <main>
        <Outlet />
      </main>
      <ScrollRestoration />
    </>
  );
}
