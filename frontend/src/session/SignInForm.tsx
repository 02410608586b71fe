import { PasswordInput, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { queryClient } from "../api/cache";
import { api, body } from "../api/client";
import { useUrlText } from "../ui/address";
import { Form } from "../ui/Form";
import { sessionQuery } from "./session";

export function SignInForm() {
  const [refusal, setRefusal] = useUrlText("sso_error");
  const signIn = useMutation({
    mutationFn: (credentials: { email: string; password: string }) =>
      body(api.POST("/api/v1/session/", { body: credentials })),
    onSuccess: (session) => {
      if (refusal) setRefusal("");
      // What is cached may be the previous person's.
      queryClient.removeQueries({ type: "inactive" });
      queryClient.setQueryData(sessionQuery.queryKey, session);
    },
    meta: { inline: true },
  });
  return (
    <Form
      mutation={signIn}
      submit="Sign in"
      onSubmit={(field) => signIn.mutate({ email: field("email"), password: field("password") })}
    >
      <TextInput name="email" label="Email" inputMode="email" autoComplete="username" required autoFocus />
      <PasswordInput name="password" label="Password" autoComplete="current-password" required />
    </Form>
  );
}
