import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { AnyVersion } from "../api/types";
import { useRights } from "../session/session";
import { ActionButton } from "../ui/ActionButton";
import { Section } from "../ui/Section";
import { originOf } from "./versions";
import { VersionStatus } from "./VersionTable";

interface Props {
  version: AnyVersion;
  among: "versions" | "detector-versions";
  actions?: ReactNode;
  children: ReactNode;
}

export function VersionSection({ version, among, actions, children }: Props) {
  const { write } = useRights();
  const deploy = useMutation({
    mutationFn: () => api.POST(`/api/v1/${among}/{id}/deploy/`, byId(version.id)),
    meta: { changes: ["versions", "project", "detector", "suggestions"] },
  });
  return (
    <Section
      title={`Version ${version.number}`}
      badge={<VersionStatus version={version} />}
      about={`Made ${originOf(version)}`}
      action={
        version.status === "ready" && (
          <>
            <Button
              size="xs"
              variant="default"
              component="a"
              href={`/api/v1/${among}/${version.id}/download/`}
              download
            >
              Download
            </Button>
            {actions}
            {write && !version.live && (
              <ActionButton
                mutation={deploy}
                variant="filled"
                loading={deploy.isPending || version.going_live}
              >
                Deploy this version
              </ActionButton>
            )}
          </>
        )
      }
    >
      {children}
    </Section>
  );
}
