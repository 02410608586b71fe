import { Anchor, PasswordInput, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useParams } from "react-router";

import { api, body } from "../api/client";
import { Form } from "../ui/Form";
import { Failure, Hint, Loaded } from "../ui/states";
import { Doorway } from "./Doorway";
import { ROLES, sessionQuery, startOver } from "./session";
import { SignInForm } from "./SignInForm";
import { SingleSignOn } from "./SingleSignOn";

function Accept({ secret, email }: { secret: string; email: string | undefined }) {
  const [hasAccount, setHasAccount] = useState(false);
  const join = useMutation({
    mutationFn: (account: object) =>
      api.POST("/api/v1/join/{secret}/", { params: { path: { secret } }, body: account }),
    onSuccess: startOver,
    meta: { inline: true },
  });
  const signOut = useMutation({
    mutationFn: () => api.DELETE("/api/v1/session/"),
    meta: { changes: ["session"] },
  });
  if (email) {
    return (
      <>
        <Form mutation={join} submit={`Join as ${email}`} onSubmit={() => join.mutate({})} />
        <Anchor component="button" size="sm" ta="left" onClick={() => signOut.mutate()}>
          Sign out to join as someone else
        </Anchor>
      </>
    );
  }
  return (
    <>
      {hasAccount ? (
        <SignInForm />
      ) : (
        <Form
          mutation={join}
          submit="Join"
          onSubmit={(field) =>
            join.mutate({ name: field("name"), email: field("email"), password: field("password") })
          }
        >
          <TextInput name="name" label="Name" autoComplete="name" required autoFocus />
          <TextInput name="email" label="Email" type="email" autoComplete="username" required />
          <PasswordInput name="password" label="Password" autoComplete="new-password" required />
        </Form>
      )}
      <SingleSignOn process="login" />
      <Anchor component="button" size="sm" ta="left" onClick={() => setHasAccount(!hasAccount)}>
        {hasAccount ? "Make a new account" : "I have an account"}
      </Anchor>
    </>
  );
}

export function JoinPage() {
  const secret = useParams().secret!;
  const session = useQuery(sessionQuery);
  const { data: invited, error } = useQuery({
    queryKey: ["join", secret],
    queryFn: () => body(api.GET("/api/v1/join/{secret}/", { params: { path: { secret } } })),
  });
  return (
    <Doorway title={invited ? `Join ${invited.organization}` : "Invitation"}>
      <Failure error={error} />
      {error && (
        <Anchor href="/" size="sm">
          Already a member? Sign in
        </Anchor>
      )}
      {invited && (
        <>
          <Hint>
            Your role will be {invited.role}. {ROLES[invited.role]}
          </Hint>
          <Loaded query={session}>{({ user }) => <Accept secret={secret} email={user?.email} />}</Loaded>
        </>
      )}
    </Doorway>
  );
}
