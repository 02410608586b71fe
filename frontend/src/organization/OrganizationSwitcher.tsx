import { ActionIcon, Menu } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCheck, IconSelector } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId } from "../api/paging";
import { startOver, useSession } from "../session/session";
import { NewOrganization } from "./NewOrganizationForm";

export function useRestoreOrganization() {
  return useMutation({
    mutationFn: (id: number) => api.POST("/api/v1/organizations/{id}/restore/", byId(id)),
    onSuccess: startOver,
  });
}

export function OrganizationSwitcher() {
  const { organization, organizations, deleted_organizations } = useSession();
  const [creating, { open, close }] = useDisclosure();
  const restore = useRestoreOrganization();
  const switchTo = useMutation({
    mutationFn: (id: number) => api.PATCH("/api/v1/session/", { body: { organization: id } }),
    onSuccess: startOver,
  });
  return (
    <>
      <Menu position="bottom-start" shadow="md" width={260}>
        <Menu.Target>
          <ActionIcon aria-label="Switch organization" size="sm" ml={-8}>
            <IconSelector size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {organizations.map(({ id, name }) => (
            <Menu.Item
              key={id}
              aria-current={id === organization.id}
              rightSection={id === organization.id && <IconCheck size={16} />}
              onClick={() => switchTo.mutate(id)}
            >
              {name}
            </Menu.Item>
          ))}
          <Menu.Divider />
          {deleted_organizations.map(({ id, name }) => (
            <Menu.Item key={id} onClick={() => restore.mutate(id)}>
              Restore {name}
            </Menu.Item>
          ))}
          <Menu.Item onClick={open}>New organization</Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <NewOrganization opened={creating} onClose={close} />
    </>
  );
}
