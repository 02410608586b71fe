import { Button, Group, Modal, Switch } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, body } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { Webhook } from "../api/types";
import { useProject } from "../projects/project";
import { ActionButton } from "../ui/ActionButton";
import { CopyField } from "../ui/CopyField";
import { Destroy } from "../ui/Destroy";
import { Section } from "../ui/Section";
import { Loaded } from "../ui/states";
import { Deliveries } from "./Deliveries";
import { WebhookForm } from "./WebhookForm";

const CHANGES = ["webhooks", "deliveries"];

function WebhookCard({ webhook, onSecret }: { webhook: Webhook; onSecret: (webhook: Webhook) => void }) {
  const at = byId(webhook.id);
  const [editing, { open, close }] = useDisclosure();
  const patch = (change: Partial<Webhook>) => api.PATCH("/api/v1/webhooks/{id}/", { ...at, body: change });
  const enable = useMutation({
    mutationFn: (enabled: boolean) => patch({ enabled }),
    meta: { changes: CHANGES },
  });
  const ping = useMutation({
    mutationFn: () => api.POST("/api/v1/webhooks/{id}/ping/", at),
    meta: { changes: CHANGES },
  });
  return (
    <Section
      title={webhook.url}
      about={webhook.events.join(", ")}
      action={
        <Switch
          label="Active"
          checked={webhook.enabled}
          onChange={(event) => enable.mutate(event.target.checked)}
        />
      }
    >
      <Group gap="xs">
        <ActionButton mutation={ping} disabled={!webhook.enabled}>
          Send a test
        </ActionButton>
        <Button size="xs" variant="default" mr="auto" onClick={open}>
          Edit
        </Button>
        <Destroy
          action="Replace secret"
          destroy={() => body(api.POST("/api/v1/webhooks/{id}/secret/", at)).then(onSecret)}
          changes={CHANGES}
        >
          The receiver cannot check deliveries until it has the new one.
        </Destroy>
        <Destroy
          action="Delete webhook"
          destroy={() => api.DELETE("/api/v1/webhooks/{id}/", at)}
          changes={["webhooks"]}
        >
          Its secret and its delivery log go with it.
        </Destroy>
      </Group>
      <Deliveries webhook={webhook.id} />
      <Modal opened={editing} onClose={close} title="Edit webhook" size="lg">
        <WebhookForm initial={webhook} save={(change) => patch(change).then(close)} />
      </Modal>
    </Section>
  );
}

export function WebhooksPage() {
  const { id } = useProject();
  const [adding, { open, close }] = useDisclosure();
  const [revealed, reveal] = useState<Webhook | null>(null);
  const webhooks = useQuery({
    queryKey: ["webhooks", id],
    queryFn: () =>
      allRows((query) => api.GET("/api/v1/projects/{id}/webhooks/", { params: { path: { id }, query } })),
  });
  async function add(webhook: Pick<Webhook, "url" | "events">) {
    reveal(await body(api.POST("/api/v1/projects/{id}/webhooks/", { ...byId(id), body: webhook })));
    close();
  }
  return (
    <>
      <Section
        title="Webhooks"
        about="Tell another program when videos are ready, versions change or a camera raises an alert. Deliveries are signed as Standard Webhooks, and a failed one is tried again for about two days."
        action={
          <Button size="xs" onClick={open}>
            Add a webhook
          </Button>
        }
      >
        {revealed?.secret && (
          <CopyField
            label="Secret"
            about={`For ${revealed.url}. It is shown only now.`}
            value={revealed.secret}
          />
        )}
      </Section>
      <Loaded query={webhooks}>
        {(rows) =>
          rows.map((webhook) => <WebhookCard key={webhook.id} webhook={webhook} onSecret={reveal} />)
        }
      </Loaded>
      <Modal opened={adding} onClose={close} title="New webhook" size="lg">
        <WebhookForm save={add} />
      </Modal>
    </>
  );
}
