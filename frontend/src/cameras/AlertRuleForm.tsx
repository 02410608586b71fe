import { Button, Group, NativeSelect, NumberInput, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useRef, useState, type PointerEvent } from "react";

import type { CameraFrame, NewAlertRule } from "../api/types";
import { conceptsQuery } from "../concepts/concept";
import { useProject } from "../projects/project";
import { useClasses } from "../tracks/classes";
import { idOptions } from "../ui/FilterSelect";
import { Form } from "../ui/Form";
import { Hint } from "../ui/states";
import { Shot } from "./Shot";

const WHOLE = [0, 0, 100, 100];
const SIDES = ["Left", "Top", "Width", "Height"];

interface ZoneProps {
  frame: CameraFrame | null;
  /** In percent of the picture. */
  zone: number[];
  onChange: (zone: number[]) => void;
}

function Zone({ frame, zone, onChange }: ZoneProps) {
  const corner = useRef<number[] | null>(null);
  function pointOf({ clientX, clientY, currentTarget }: PointerEvent<SVGSVGElement>) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()!.inverse());
    return [x / frame!.width, y / frame!.height].map((share) =>
      Math.round(100 * Math.min(1, Math.max(0, share))),
    );
  }
  function begin(event: PointerEvent<SVGSVGElement>) {
    event.currentTarget.setPointerCapture(event.pointerId);
    corner.current = pointOf(event);
  }
  function drag(event: PointerEvent<SVGSVGElement>) {
    const from = corner.current;
    if (!from) return;
    const to = pointOf(event);
    const size = to.map((at, axis) => Math.abs(at - from[axis]!));
    if (Math.min(...size) > 0) onChange([...to.map((at, axis) => Math.min(at, from[axis]!)), ...size]);
  }
  return (
    <>
      <Hint>Drag on the picture to limit the rule to a zone. An object is in it when its centre is.</Hint>
      <Shot
        frame={frame}
        zones={[zone.map((each) => each / 100)]}
        aria-label="Zone"
        style={{ cursor: "crosshair", touchAction: "none" }}
        onPointerDown={begin}
        onPointerMove={drag}
        onLostPointerCapture={() => (corner.current = null)}
      />
      <Group gap="xs" align="end">
        {SIDES.map((side, index) => (
          <NumberInput
            key={side}
            size="xs"
            w={84}
            label={side}
            suffix="%"
            min={0}
            max={100}
            value={zone[index]}
            onChange={(value) => onChange(zone.with(index, Number(value)))}
          />
        ))}
        <Button size="xs" variant="default" onClick={() => onChange(WHOLE)}>
          Whole picture
        </Button>
      </Group>
    </>
  );
}

export function AlertRuleForm(props: {
  frame: CameraFrame | null;
  save: (rule: NewAlertRule) => Promise<unknown>;
}) {
  const classes = useClasses().data ?? [];
  const concepts = useQuery(conceptsQuery(useProject().id)).data ?? [];
  const save = useMutation({ mutationFn: props.save, meta: { inline: true, changes: ["alert-rules"] } });
  const [subject, setSubject] = useState("");
  const [attributeName, setAttributeName] = useState("");
  const [zone, setZone] = useState(WHOLE);
  const groups = [
    {
      group: "Classes",
      items: classes.map(({ id, name }) => ({ value: `object_class ${id}`, label: name })),
    },
    { group: "Concepts", items: concepts.map(({ id, name }) => ({ value: `concept ${id}`, label: name })) },
  ];
  const attributes = classes.find(({ id }) => subject === `object_class ${id}`)?.attributes ?? [];
  const attribute = attributes.find(({ name }) => name === attributeName);
  function submit(field: (name: string) => string) {
    const [kind, id] = subject.split(" ");
    save.mutate({
      [kind!]: Number(id),
      attribute: attribute?.name ?? "",
      value: field("value"),
      zone: String(zone) === String(WHOLE) ? null : zone.map((each) => each / 100),
    });
  }
  return (
    <Form mutation={save} submit="Add rule" onSubmit={submit}>
      <Group gap="xs" grow>
        <NativeSelect
          label="Alert on"
          data={[...idOptions("Choose a class or concept"), ...groups.filter(({ items }) => items.length)]}
          value={subject}
          onChange={(event) => setSubject(event.target.value)}
          required
          data-autofocus
        />
        {attributes.length > 0 && (
          <NativeSelect
            label="Attribute"
            data={[...idOptions("Any"), ...attributes.map(({ name }) => name)]}
            value={attribute?.name ?? ""}
            onChange={(event) => setAttributeName(event.target.value)}
          />
        )}
        {attribute &&
          (attribute.values.length ? (
            <NativeSelect key={attribute.name} name="value" label="Value" data={attribute.values} />
          ) : (
            <TextInput name="value" label="Value" required />
          ))}
      </Group>
      <Zone frame={props.frame} zone={zone} onChange={setZone} />
    </Form>
  );
}
