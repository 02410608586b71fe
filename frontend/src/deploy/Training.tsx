import { Button } from "@mantine/core";
import { useMutation, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";

import { refresh } from "../api/cache";
import { problemOf } from "../api/client";
import type { AnyVersion } from "../api/types";
import { useRights } from "../session/session";
import { Section } from "../ui/Section";
import { Failure, Loaded } from "../ui/states";
import { VersionTable, type Columns } from "../versions/VersionTable";
import { Unsigned, type Blockage } from "./Unsigned";

interface Props<V> {
  versions: UseQueryResult<V[]>;
  columns: Columns<V>;
  noun: "label" | "frame";
  about: string;
  send: (route: "deploy" | "versions", body: { signed_only?: boolean }) => Promise<V>;
  rollBack: ReactNode;
  children?: ReactNode;
}

/** A line of versions, and the buttons that add to it. */
export function Training<V extends AnyVersion>({
  versions,
  columns,
  noun,
  about,
  send,
  rollBack,
  children,
}: Props<V>) {
  const { write } = useRights();
  const navigate = useNavigate();
  const train = useMutation({
    mutationFn: ({ deploy, signed_only }: { deploy: boolean; signed_only?: boolean }) =>
      send(deploy ? "deploy" : "versions", { signed_only }),
    onSuccess: async ({ number }, { deploy }) => {
      await refresh("versions");
      if (!deploy) await navigate(String(number));
    },
    meta: { inline: true, changes: ["project"] },
  });
  const deploying = train.variables?.deploy ?? true;
  const blockage = problemOf<Blockage>(train.error, "unsigned_labels");
  const live = versions.data?.find((version) => version.live);
  const busy = (train.isPending && deploying) || versions.data?.some((version) => version.going_live);
  return (
    <Section
      title={live ? `Version ${live.number} is live` : "Not deployed yet"}
      about={about}
      action={
        write && (
          <>
            {rollBack}
            <Button
              size="xs"
              variant="default"
              loading={train.isPending && !deploying}
              onClick={() => train.mutate({ deploy: false })}
            >
              {live ? "Train and compare" : "Train only"}
            </Button>
            <Button size="xs" loading={busy} onClick={() => train.mutate({ deploy: true })}>
              Deploy
            </Button>
          </>
        )
      }
    >
      {blockage ? (
        <Unsigned
          blockage={blockage}
          noun={noun}
          verb={deploying ? "Deploy" : "Train"}
          train={(signed_only) => train.mutate({ deploy: deploying, signed_only })}
        />
      ) : (
        <Failure error={train.error} />
      )}
      {children}
      <Loaded query={versions}>
        {(rows) => rows.length > 0 && <VersionTable versions={rows} columns={columns} />}
      </Loaded>
    </Section>
  );
}
