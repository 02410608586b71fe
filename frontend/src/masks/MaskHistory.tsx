import { Anchor, Button, Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows } from "../api/paging";
import type { Mask } from "../api/types";
import { Revisions } from "../labels/History";
import { DIALOG } from "../review/RejectDialog";
import type { State } from "./masks";

/** A button that lists a mask's revisions. With `onRestore`, an earlier one can be brought back. */
export function MaskHistory({ mask, onRestore }: { mask: Mask; onRestore?: (state: State) => void }) {
  const [opened, { open, close }] = useDisclosure();
  const revisions = useQuery({
    queryKey: ["masks", "history", mask.revision],
    queryFn: () =>
      allRows((query) =>
        api.GET("/api/v1/masks/{id}/revisions/", { params: { path: { id: mask.id }, query } }),
      ),
    enabled: opened,
  });
  return (
    <>
      <Button size="xs" variant="default" flex="none" onClick={open}>
        History
      </Button>
      <Modal {...DIALOG} opened={opened} onClose={close} title="History" size="xl">
        <Revisions query={revisions}>
          {({ id, number, content }) => {
            const state = content as State & { deleted: boolean };
            if (state.deleted) return "Deleted";
            if (!onRestore || id === mask.revision) return `Revision ${number}`;
            const restore = () => {
              onRestore(state);
              close();
            };
            return (
              <Anchor component="button" inherit onClick={restore}>
                Go back to revision {number}
              </Anchor>
            );
          }}
        </Revisions>
      </Modal>
    </>
  );
}
