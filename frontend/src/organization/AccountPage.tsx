import { PasswordInput, Stack, TextInput } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";

import { api } from "../api/client";
import { useSession } from "../session/session";
import { SingleSignOn } from "../session/SingleSignOn";
import { Form } from "../ui/Form";
import { Section } from "../ui/Section";

export function AccountPage() {
  const { user, single_sign_on: provider } = useSession();
  const save = useMutation({
    mutationFn: (field: (name: string) => string) =>
      api.PATCH("/api/v1/account/", {
        body: {
          name: field("name"),
          email: field("email"),
          password: field("password") || undefined,
          current_password: field("current") || undefined,
        },
      }),
    onSuccess: () => notifications.show({ message: "Account saved." }),
    meta: { inline: true, changes: ["session", "members"] },
  });
  return (
    <>
      <Section title="Account" about="One account serves all your organizations.">
        <Form mutation={save} submit="Save" onSubmit={save.mutate}>
          <Stack gap="sm" maw={400}>
            <TextInput name="name" label="Name" defaultValue={user.name} required />
            <TextInput
              name="email"
              label="Email"
              type="email"
              autoComplete="username"
              defaultValue={user.email}
              required
            />
            <PasswordInput
              name="password"
              label="New password"
              description="Leave it empty to keep yours."
              autoComplete="new-password"
            />
            <PasswordInput
              name="current"
              label="Current password"
              description="Needed to change the email or the password."
              autoComplete="current-password"
            />
          </Stack>
        </Form>
      </Section>
      {provider && (
        <Section
          title="Single sign-on"
          about={
            provider.connected
              ? `You can sign in with ${provider.name}.`
              : `Connect ${provider.name} to sign in with it instead of a password.`
          }
          action={!provider.connected && <SingleSignOn process="connect" />}
        />
      )}
    </>
  );
}
