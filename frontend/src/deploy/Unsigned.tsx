import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { IconSignature } from "@tabler/icons-react";
import { Link } from "react-router";

import { InvitationLink, useInvite } from "../organization/invite";
import { useChangeProject } from "../projects/project";
import { useRights, useSession } from "../session/session";
import { count } from "../ui/format";

export interface Blockage {
  unsigned: number;
  signed: number;
}

/** Why training was refused, and each way forward. */
export function Unsigned({
  blockage,
  noun,
  verb,
  train,
}: {
  blockage: Blockage;
  noun: "label" | "frame";
  verb: "Deploy" | "Train";
  train: (signedOnly: boolean) => void;
}) {
  const { own } = useRights();
  const mayInvite = useSession().role === "owner";
  const invite = useInvite();
  const change = useChangeProject();
  const plain = { size: "xs", variant: "default" };
  return (
    <Alert
      variant="default"
      bg="var(--canvas)"
      icon={<IconSignature size={18} />}
      title={`${count(blockage.unsigned, noun)} not signed off`}
    >
      <Stack gap="xs">
        <Text size="sm">
          A reviewer or an owner other than the author approves {noun}s in Review.
          {!own && " An owner can also invite a reviewer, or make the project solo."}
        </Text>
        <Group gap="xs">
          {mayInvite && (
            <Button size="xs" loading={invite.isPending} onClick={() => invite.mutate({ role: "reviewer" })}>
              Invite a reviewer
            </Button>
          )}
          <Button
            {...plain}
            component={Link}
            to={`../review?${noun === "label" ? "status=unsigned" : "kind=frames"}`}
          >
            See the unsigned {noun}s
          </Button>
          {blockage.signed > 0 && (
            <Button {...plain} onClick={() => train(true)}>
              {verb} with the {blockage.signed} signed only
            </Button>
          )}
          {own && (
            <Button
              {...plain}
              loading={change.isPending}
              onClick={() => change.mutate({ solo: true }, { onSuccess: () => train(false) })}
            >
              Go solo and {verb.toLowerCase()}
            </Button>
          )}
        </Group>
        {own && (
          <Text size="xs">
            Going solo drops sign-off for the whole project, until you turn it back on in Settings. Versions
            record it.
          </Text>
        )}
        <InvitationLink link={invite.data?.link} />
      </Stack>
    </Alert>
  );
}
