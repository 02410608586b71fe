import { Button, Group, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { AlertRule, Camera, NewAlertRule } from "../api/types";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useRights } from "../session/session";
import { offerUndo } from "../ui/offerUndo";
import { Section } from "../ui/Section";
import { Hint, Loaded } from "../ui/states";
import { AlertRuleForm } from "./AlertRuleForm";
import { rulesQuery } from "./cameras";

const meta = { changes: ["alert-rules"] };

export function Rules({ camera }: { camera: Camera }) {
  const { write } = useRights();
  const rules = useQuery(rulesQuery(camera.id));
  const [adding, { open, close }] = useDisclosure();
  const add = (rule: NewAlertRule) =>
    api.POST("/api/v1/cameras/{id}/rules/", { ...byId(camera.id), body: rule });
  const restore = useMutation({ mutationFn: add, meta });
  const remove = useMutation({
    mutationFn: (rule: AlertRule) => api.DELETE("/api/v1/alert-rules/{id}/", byId(rule.id)),
    onSuccess: (_, rule) => offerUndo(`Removed the rule “${rule.title}”.`, () => restore.mutate(rule)),
    meta,
  });
  useKeys("Rules", write ? [{ keys: ["N"], does: "New rule", run: open }] : []);
  return (
    <Section
      title="Rules"
      action={
        write && (
          <KeyButton shortcut="N" onClick={open}>
            New rule
          </KeyButton>
        )
      }
    >
      <Loaded query={rules}>
        {(rows) =>
          rows.length ? (
            rows.map((rule) => (
              <Group key={rule.id} gap="xs" wrap="nowrap">
                <Text size="sm" truncate>
                  {rule.title}
                </Text>
                <Text size="xs" c="dimmed" mr="auto" flex="none">
                  {rule.concept ? "each episode" : "each object"}
                  {rule.zone && ", in a zone"}
                </Text>
                {rule.resting && (
                  <Text size="xs" c="var(--mantine-color-error)" flex="none">
                    No live version
                  </Text>
                )}
                {write && (
                  <Button size="compact-xs" variant="subtle" flex="none" onClick={() => remove.mutate(rule)}>
                    Remove
                  </Button>
                )}
              </Group>
            ))
          ) : (
            <Hint>A rule names the class or concept that should raise an alert. This camera has none.</Hint>
          )
        }
      </Loaded>
      <Modal opened={adding} onClose={close} title="New rule" size="xl">
        <AlertRuleForm frame={camera.latest} save={(rule) => add(rule).then(close)} />
      </Modal>
    </Section>
  );
}
