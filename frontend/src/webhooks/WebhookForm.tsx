import { Checkbox, SimpleGrid, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import type { EventType, Webhook } from "../api/types";
import { Form } from "../ui/Form";

const EVENTS: Record<EventType, string> = {
  "video.ready": "All of a video’s clips are searchable",
  "video.failed": "A video could not be processed",
  "version.deployed": "A version went live",
  "version.waiting": "An automatic version was held back",
  "scores.added": "The live version scored new clips",
  "deployment.drifted": "Scores on new video have drifted",
  "camera.alert": "A camera’s rule found something",
  "camera.silent": "A camera stopped sending frames",
  "camera.recovered": "A silent camera is back",
};
const TYPES = Object.keys(EVENTS) as EventType[];

type Subscription = Pick<Webhook, "url" | "events">;

export function WebhookForm(props: {
  initial?: Subscription;
  save: (webhook: Subscription) => Promise<unknown>;
}) {
  const { initial } = props;
  const save = useMutation({ mutationFn: props.save, meta: { inline: true, changes: ["webhooks"] } });
  return (
    <Form
      mutation={save}
      submit="Save"
      onSubmit={(field) => save.mutate({ url: field("url"), events: TYPES.filter((type) => field(type)) })}
    >
      <TextInput name="url" type="url" label="URL" defaultValue={initial?.url} required data-autofocus />
      <SimpleGrid cols={2} role="group" aria-label="Events">
        {TYPES.map((type) => (
          <Checkbox
            key={type}
            name={type}
            label={type}
            description={EVENTS[type]}
            defaultChecked={initial?.events.includes(type) ?? true}
          />
        ))}
      </SimpleGrid>
    </Form>
  );
}
