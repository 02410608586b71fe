import { Button, ColorSwatch, Group, Modal, Table } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api } from "../api/client";
import { byId } from "../api/paging";
import type { Attribute, ObjectClass } from "../api/types";
import { KeyButton } from "../keys/KeyButton";
import { useKeys } from "../keys/useKeys";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { useClasses } from "../tracks/classes";
import { Headings } from "../ui/Headings";
import { offerUndo } from "../ui/offerUndo";
import { Page } from "../ui/Page";
import { Restorable } from "../ui/Restorable";
import { Section } from "../ui/Section";
import { Hint, Loaded } from "../ui/states";
import { ClassForm } from "./ClassForm";

const meta = { changes: ["classes", "window"] };

const described = ({ name, values, per_frame }: Attribute) =>
  `${name} (${values.join(", ") || "any text"}${per_frame ? "; per frame" : ""})`;

export function ClassesStep() {
  const project = useProject();
  const { write, own } = useRights();
  const classes = useClasses();
  const deleted = useClasses(true).data;
  const [editing, setEditing] = useState<{ held?: ObjectClass } | null>(null);
  const restore = useMutation({
    mutationFn: (id: number) => api.POST("/api/v1/classes/{id}/restore/", byId(id)),
    meta,
  });
  const remove = useMutation({
    mutationFn: ({ id }: ObjectClass) => api.DELETE("/api/v1/classes/{id}/", byId(id)),
    onSuccess: (_, { id, name }) =>
      offerUndo(`Deleted ${name}, which hides its tracks and masks.`, () => restore.mutate(id)),
    meta,
  });
  useKeys("Classes", write ? [{ keys: ["N"], does: "New class", run: () => setEditing({}) }] : []);

  const row = (each: ObjectClass) => (
    <Table.Tr key={each.id}>
      <Table.Td fw={500}>
        <Group gap="xs" wrap="nowrap">
          <ColorSwatch color={each.color!} size={14} /> {each.name}
        </Group>
      </Table.Td>
      <Table.Td>{each.attributes?.map(described).join(" · ") || "None"}</Table.Td>
      <Table.Td>{each.speed_limit ? `${each.speed_limit} px/s` : "Learned"}</Table.Td>
      <Table.Td ta="right" w={150}>
        {write && (
          <Button size="compact-sm" variant="subtle" onClick={() => setEditing({ held: each })}>
            Edit
          </Button>
        )}
        {own && (
          <Button size="compact-sm" variant="subtle" color="red" onClick={() => remove.mutate(each)}>
            Delete
          </Button>
        )}
      </Table.Td>
    </Table.Tr>
  );
  return (
    <Page title={`Classes · ${project.name}`} width={960}>
      <Section
        title="Classes"
        about="The kinds of object that get a box. Review flags a track that moves faster than its class can."
        action={
          write && (
            <KeyButton shortcut="N" variant="filled" onClick={() => setEditing({})}>
              New class
            </KeyButton>
          )
        }
      >
        <Loaded query={classes}>
          {(rows) =>
            rows.length ? (
              <Table>
                <Headings names={["Name", "Attributes", "Top speed", ""]} />
                <Table.Tbody>{rows.map(row)}</Table.Tbody>
              </Table>
            ) : (
              <Hint>None yet. Make one, such as Bottle, or import boxes, which brings their classes.</Hint>
            )
          }
        </Loaded>
      </Section>
      {own && <Restorable title="Deleted classes" rows={deleted} onRestore={restore.mutate} />}
      {editing && (
        <Modal opened onClose={() => setEditing(null)} title={editing.held?.name ?? "New class"} size="lg">
          <ClassForm held={editing.held} onSaved={() => setEditing(null)} />
        </Modal>
      )}
    </Page>
  );
}
