import { NumberInput } from "@mantine/core";
import { notifications } from "@mantine/notifications";

import { Form } from "../ui/Form";
import { Section } from "../ui/Section";
import { useChangeProject, useProject } from "./project";

export function Retraining() {
  const { retrain_after } = useProject();
  const change = useChangeProject();
  return (
    <Section
      title="Automatic versions"
      about="Once a deployed concept has this many new or changed signed-off labels, or the detector this many frames, a version trains by itself. It goes live if it is no worse than the live one."
    >
      <Form
        submit="Save"
        onSubmit={(field) =>
          change.mutate(
            { retrain_after: Number(field("labels")) },
            { onSuccess: () => notifications.show({ message: "Saved." }) },
          )
        }
      >
        <NumberInput
          name="labels"
          label="Retrain after"
          description="Labels or frames. 0 turns it off."
          defaultValue={retrain_after}
          allowNegative={false}
          allowDecimal={false}
          w={200}
          required
        />
      </Form>
    </Section>
  );
}
