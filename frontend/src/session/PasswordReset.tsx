import { Anchor, PasswordInput, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useParams } from "react-router";

import { api } from "../api/client";
import { Form } from "../ui/Form";
import { Loaded } from "../ui/states";
import { Doorway } from "./Doorway";
import { sessionQuery, startOver } from "./session";

function AskByMail() {
  const ask = useMutation({
    mutationFn: (email: string) => api.POST("/api/v1/password-reset/", { body: { email } }),
    meta: { inline: true },
  });
  if (ask.isSuccess) {
    return (
      <Text size="sm">If {ask.variables} has an account, a link is on its way. It works for a day.</Text>
    );
  }
  return (
    <Form mutation={ask} submit="Mail me a link" onSubmit={(field) => ask.mutate(field("email"))}>
      <TextInput name="email" label="Email" inputMode="email" autoComplete="username" required autoFocus />
    </Form>
  );
}

export function ForgottenPasswordPage() {
  return (
    <Doorway title="Reset your password">
      <Loaded query={useQuery(sessionQuery)}>
        {({ mail }) =>
          mail ? (
            <AskByMail />
          ) : (
            <Text size="sm">
              This server sends no mail. Ask an owner for a reset link, or the operator to run{" "}
              <code>va reset-link</code>.
            </Text>
          )
        }
      </Loaded>
      <Anchor component={Link} to="/" size="sm">
        Back to sign-in
      </Anchor>
    </Doorway>
  );
}

export function NewPasswordPage() {
  const secret = useParams().secret!;
  // Reading the session sets the CSRF cookie.
  const session = useQuery(sessionQuery);
  const reset = useMutation({
    mutationFn: (password: string) =>
      api.POST("/api/v1/password-reset/{secret}/", { params: { path: { secret } }, body: { password } }),
    onSuccess: startOver,
    meta: { inline: true },
  });
  return (
    <Doorway title="Choose a new password">
      <Loaded query={session}>
        {() => (
          <Form mutation={reset} submit="Set password" onSubmit={(field) => reset.mutate(field("password"))}>
            <PasswordInput
              name="password"
              label="New password"
              autoComplete="new-password"
              required
              autoFocus
            />
          </Form>
        )}
      </Loaded>
      <Anchor component={Link} to="/reset" size="sm">
        Ask for another link
      </Anchor>
    </Doorway>
  );
}
