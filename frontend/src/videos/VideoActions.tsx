import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { Video } from "../api/types";
import { useRights } from "../session/session";
import { offerUndo } from "../ui/offerUndo";

const meta = { changes: ["project", "videos"] };

export function VideoActions({ video, onDeleted }: { video: Video; onDeleted?: () => unknown }) {
  const { write } = useRights();
  const at = byId(video.id);
  const retry = useMutation({ mutationFn: () => api.POST("/api/v1/videos/{id}/retry/", at), meta });
  const restore = useMutation({ mutationFn: () => api.POST("/api/v1/videos/{id}/restore/", at), meta });
  const remove = useMutation({
    mutationFn: () => api.DELETE("/api/v1/videos/{id}/", at),
    onSuccess: () => {
      offerUndo(`Deleted ${video.name}.`, () => restore.mutate());
      onDeleted?.();
    },
    meta,
  });
  if (!write) return null;
  const button = (label: string, { mutate, isPending }: { mutate: () => void; isPending: boolean }) => (
    <Button size="compact-xs" variant="default" loading={isPending} onClick={() => mutate()}>
      {label}
    </Button>
  );
  if (video.deleted_at) return button("Restore", restore);
  return (
    <>
      {video.status === "failed" && button("Retry", retry)}
      {button("Delete", remove)}
    </>
  );
}
