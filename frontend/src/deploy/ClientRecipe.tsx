import { Button, Code } from "@mantine/core";

import { useConcept } from "../concepts/concept";
import { useCreateToken } from "../organization/tokens";
import { useProject } from "../projects/project";
import { CopyField } from "../ui/CopyField";
import { Section } from "../ui/Section";
import { Failure } from "../ui/states";

/** Names are other people's text, and this one is meant to be pasted into a shell. */
const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

export function ClientRecipe() {
  const project = useProject();
  const concept = useConcept();
  const create = useCreateToken();
  const secret = create.data?.secret;
  const commands = [
    `export VA_URL=${location.origin} VA_TOKEN=${secret ?? "your-token"}`,
    `curl -H "Authorization: Bearer $VA_TOKEN" "$VA_URL/api/v1/concepts/${concept.id}/scores/?decision=true"`,
    `va scores --project ${quoted(project.name)} --concept ${quoted(concept.name)}`,
  ];
  return (
    <Section
      title="Query it"
      about="A client reads scores by concept, video or clip, with a token."
      action={
        <>
          <Button component="a" href="/api/v1/docs/" target="_blank" size="xs" variant="subtle">
            API reference
          </Button>
          <Button
            size="xs"
            variant="default"
            loading={create.isPending}
            disabled={Boolean(secret)}
            onClick={() =>
              create.mutate({
                name: `Scores of ${project.name}`.slice(0, 100),
                role: "viewer",
                project: project.id,
              })
            }
          >
            Create a read-only token
          </Button>
        </>
      }
    >
      <Failure error={create.error} />
      {secret && (
        <CopyField label="Token" about="It reads this project only, and is shown only now." value={secret} />
      )}
      <Code block tabIndex={0}>
        {commands.join("\n")}
      </Code>
    </Section>
  );
}
