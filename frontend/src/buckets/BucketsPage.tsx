import { Button, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows, byId } from "../api/paging";
import type { Bucket } from "../api/types";
import { useProject } from "../projects/project";
import { ActionButton } from "../ui/ActionButton";
import { Destroy } from "../ui/Destroy";
import { moment } from "../ui/format";
import { Section } from "../ui/Section";
import { Fault, Loaded } from "../ui/states";
import { Problems } from "../uploads/Outcome";
import { ConnectBucket, EditBucket, scheduleOf } from "./BucketForms";

const POLL_MS = 1000;

function BucketCard({ bucket }: { bucket: Bucket }) {
  const { syncing, synced_at, error, copied, unchanged, skipped } = bucket;
  const at = byId(bucket.id);
  const [editing, { open, close }] = useDisclosure();
  const sync = useMutation({
    mutationFn: () => api.POST("/api/v1/buckets/{id}/sync/", at),
    meta: { changes: ["buckets"] },
  });
  const state = syncing ? "Syncing" : error || !synced_at ? "Stopped" : `Synced ${moment(synced_at)}`;
  return (
    <Section
      title={`${bucket.name}/${bucket.prefix}`}
      about={`${bucket.endpoint_url} · ${scheduleOf(bucket.sync_every_minutes)}`}
      action={
        <>
          <ActionButton mutation={sync} disabled={syncing}>
            Sync now
          </ActionButton>
          <Button size="xs" variant="default" onClick={open}>
            Edit
          </Button>
          <Destroy
            action="Disconnect"
            destroy={() => api.DELETE("/api/v1/buckets/{id}/", at)}
            changes={["buckets"]}
          >
            Its key is forgotten. The videos that came from it stay.
          </Destroy>
        </>
      }
    >
      <Text size="sm" role="status">
        {state}: {copied} copied, {unchanged} unchanged, {skipped} skipped.
      </Text>
      {error && <Fault>{error}</Fault>}
      <Problems problems={bucket.problems} />
      <Modal opened={editing} onClose={close} title="Edit bucket" size="lg">
        <EditBucket bucket={bucket} onDone={close} />
      </Modal>
    </Section>
  );
}

export function BucketsPage() {
  const { id } = useProject();
  const [adding, { open, close }] = useDisclosure();
  const buckets = useQuery({
    queryKey: ["buckets", id],
    queryFn: () =>
      allRows((query) => api.GET("/api/v1/projects/{id}/buckets/", { params: { path: { id }, query } })),
    refetchInterval: ({ state }) => (state.data?.some(({ syncing }) => syncing) ? POLL_MS : false),
  });
  return (
    <>
      <Section
        title="Buckets"
        about="Copy new and changed videos from your own S3 bucket. The key needs only to list and read it, and is stored encrypted."
        action={
          <Button size="xs" onClick={open}>
            Connect a bucket
          </Button>
        }
      />
      <Loaded query={buckets}>
        {(rows) => rows.map((bucket) => <BucketCard key={bucket.id} bucket={bucket} />)}
      </Loaded>
      <Modal opened={adding} onClose={close} title="Connect a bucket" size="lg">
        <ConnectBucket onDone={close} />
      </Modal>
    </>
  );
}
