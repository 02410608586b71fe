import { Alert, Button, Group, NativeSelect, Progress, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, body } from "../api/client";
import { useRights } from "../session/session";
import { percent } from "../ui/format";
import { Section } from "../ui/Section";
import { Loaded } from "../ui/states";
import { useChangeProject, useProject } from "./project";

export function EncoderSettings() {
  const { encoder, reembedding, clip_count } = useProject();
  const { own } = useRights();
  const change = useChangeProject();
  const allowed = useQuery({ queryKey: ["encoders"], queryFn: () => body(api.GET("/api/v1/encoders/")) });
  const [chosen, setChosen] = useState(encoder);
  return (
    <Section
      title="Encoder"
      about="The model that turns clips and text into embeddings. After a change every clip is embedded again; the present encoder serves until that is done, and labels are kept."
    >
      {reembedding ? (
        <>
          <Group justify="space-between">
            <Text size="sm">
              Moving from {encoder} to {reembedding.encoder}: {percent(reembedding.progress)}
            </Text>
            <Button
              size="compact-sm"
              variant="default"
              disabled={!own}
              onClick={() => change.mutate({ encoder })}
            >
              Stop, and keep the present one
            </Button>
          </Group>
          <Progress value={100 * reembedding.progress} aria-label="Re-embedding" />
          {reembedding.error && <Alert color="red">{reembedding.error}</Alert>}
        </>
      ) : (
        <Loaded query={allowed}>
          {({ encoders }) => (
            <Group gap="xs">
              <NativeSelect
                aria-label="Encoder"
                w={400}
                disabled={!own}
                data={[...new Set([...encoders, encoder!])]}
                value={chosen}
                onChange={(event) => setChosen(event.target.value)}
              />
              <Button
                disabled={chosen === encoder}
                loading={change.isPending}
                onClick={() => change.mutate({ encoder: chosen })}
              >
                {clip_count ? "Re-embed" : "Use this encoder"}
              </Button>
            </Group>
          )}
        </Loaded>
      )}
    </Section>
  );
}
