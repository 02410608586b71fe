import { Group, NumberInput, SimpleGrid, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Camera } from "../api/types";
import { CopyField } from "../ui/CopyField";
import { Destroy } from "../ui/Destroy";
import { Form } from "../ui/Form";
import { Section } from "../ui/Section";

const LIMITS = {
  silent_after_s: "Silent after, seconds",
  keep_hours: "Keep frames for, hours",
  keep_frames: "Keep at most, frames",
} as const;
const NAMES = Object.keys(LIMITS) as (keyof typeof LIMITS)[];

export function Command({ token }: { token: string | null }) {
  const about = token ? "The token is shown only now." : "Replace the token if you no longer have it.";
  return (
    <CopyField
      label="Command"
      about={`Run it beside the camera. SOURCE is an RTSP or HTTP address, a device or a file. ${about}`}
      value={`VA_URL=${location.origin} VA_CAMERA_TOKEN=${token ?? "TOKEN"} va camera run SOURCE`}
    />
  );
}

export function Setup({ camera }: { camera: Camera }) {
  const at = byId(camera.id);
  const navigate = useNavigate();
  const [token, setToken] = useState<string | null>(null);
  const save = useMutation({
    mutationFn: (field: (name: string) => string) => {
      const limits = Object.fromEntries(NAMES.map((name) => [name, Number(field(name))]));
      return api.PATCH("/api/v1/cameras/{id}/", { ...at, body: { name: field("name"), ...limits } });
    },
    meta: { inline: true, changes: ["camera", "cameras"] },
  });
  return (
    <Section title="Set-up" about="Frames of alerts, and those that were queued, are kept past these limits.">
      <Command token={token} />
      <Form mutation={save} submit={save.isSuccess ? "Saved" : "Save"} onSubmit={save.mutate}>
        <SimpleGrid cols={{ base: 2, lg: 4 }} onChange={save.reset}>
          <TextInput name="name" label="Name" defaultValue={camera.name} required />
          {NAMES.map((name) => (
            <NumberInput
              key={name}
              name={name}
              label={LIMITS[name]}
              defaultValue={camera[name]}
              hideControls
            />
          ))}
        </SimpleGrid>
      </Form>
      <Group gap="xs" justify="end">
        <Destroy
          action="Replace token"
          destroy={async () => setToken((await body(api.POST("/api/v1/cameras/{id}/token/", at))).token)}
          changes={[]}
        >
          The camera cannot send frames until it has the new one.
        </Destroy>
        <Destroy
          action="Delete camera"
          destroy={() => api.DELETE("/api/v1/cameras/{id}/", at).then(() => navigate("../cameras"))}
          changes={["cameras"]}
        >
          Its frames, counts, rules and alerts go with it. Frames that were queued or labelled stay.
        </Destroy>
      </Group>
    </Section>
  );
}
