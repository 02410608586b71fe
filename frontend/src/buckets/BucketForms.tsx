import { Group, NativeSelect, PasswordInput, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { Bucket } from "../api/types";
import { useProject } from "../projects/project";
import { Form } from "../ui/Form";
import { count } from "../ui/format";

type Field = (name: string) => string;

const MINUTES = [5, 15, 60, 360, 1440, 0];
const meta = { inline: true, changes: ["buckets"] };

export function scheduleOf(minutes: number): string {
  if (!minutes) return "Only on request";
  return `Every ${minutes % 60 ? count(minutes, "minute") : count(minutes / 60, "hour")}`;
}

function Access({ bucket }: { bucket?: Bucket }) {
  const minutes = bucket?.sync_every_minutes ?? 60;
  return (
    <>
      <Group gap="xs" grow>
        <TextInput
          name="key"
          label="Access key ID"
          placeholder={bucket && "Unchanged"}
          autoComplete="off"
          required={!bucket}
        />
        <PasswordInput
          name="secret"
          label="Secret access key"
          placeholder={bucket && "Unchanged"}
          autoComplete="new-password"
          required={!bucket}
        />
      </Group>
      <Group gap="xs" grow>
        <TextInput name="region" label="Region" defaultValue={bucket?.region ?? "us-east-1"} required />
        <NativeSelect
          name="minutes"
          label="Sync"
          defaultValue={minutes}
          data={[...new Set([...MINUTES, minutes])].map((each) => ({
            value: String(each),
            label: scheduleOf(each),
          }))}
        />
      </Group>
    </>
  );
}

const settingsIn = (field: Field) => ({
  region: field("region"),
  sync_every_minutes: Number(field("minutes")),
});
const keyIn = (field: Field) => ({ access_key_id: field("key"), secret_access_key: field("secret") });

export function ConnectBucket({ onDone }: { onDone: () => void }) {
  const { id } = useProject();
  const connect = useMutation({
    mutationFn: (field: Field) =>
      api.POST("/api/v1/projects/{id}/buckets/", {
        ...byId(id),
        body: {
          endpoint_url: field("endpoint"),
          name: field("name"),
          prefix: field("prefix"),
          ...settingsIn(field),
          ...keyIn(field),
        },
      }),
    onSuccess: onDone,
    meta,
  });
  return (
    <Form mutation={connect} submit="Connect" onSubmit={connect.mutate}>
      <TextInput
        name="endpoint"
        type="url"
        label="Endpoint"
        placeholder="https://s3.eu-west-1.amazonaws.com"
        required
        data-autofocus
      />
      <Group gap="xs" grow>
        <TextInput name="name" label="Bucket" required />
        <TextInput name="prefix" label="Folder" placeholder="The whole bucket" />
      </Group>
      <Access />
    </Form>
  );
}

export function EditBucket({ bucket, onDone }: { bucket: Bucket; onDone: () => void }) {
  const save = useMutation({
    mutationFn: (field: Field) =>
      api.PATCH("/api/v1/buckets/{id}/", {
        ...byId(bucket.id),
        body: { ...settingsIn(field), ...(field("key") || field("secret") ? keyIn(field) : {}) },
      }),
    onSuccess: onDone,
    meta,
  });
  return (
    <Form mutation={save} submit="Save and sync" onSubmit={save.mutate}>
      <Access bucket={bucket} />
    </Form>
  );
}
