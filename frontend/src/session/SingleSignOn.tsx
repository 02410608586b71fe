import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useLocation } from "react-router";

import { csrfToken } from "../api/client";
import { useUrlText } from "../ui/address";
import { Failure } from "../ui/states";
import { sessionQuery } from "./session";

const REFUSALS = new Map([
  ["provider_failed", "The sign-in provider refused or did not answer. Try again, or tell the operator."],
  ["not_invited", "You have no account here yet. Open an invitation link, and sign in from its page."],
  ["email_taken", "That address has an account. Sign in with its password, then connect under Account."],
  ["no_email", "The sign-in provider gave no email address, and an account needs one."],
  ["connected_elsewhere", "That identity is connected to another account here."],
]);

/** Why the server sent the person back from the provider. */
export function SignOnRefusal() {
  const [code] = useUrlText("sso_error");
  const message = REFUSALS.get(code);
  return message && <Failure error={new Error(message)} />;
}

/** A plain form, because the browser has to follow the redirect to the provider. */
export function SingleSignOn({ process }: { process: "login" | "connect" }) {
  const provider = useQuery(sessionQuery).data?.single_sign_on;
  const { pathname, search } = useLocation();
  if (!provider) return null;
  const query = new URLSearchParams(search);
  query.delete("sso_error");
  return (
    <form method="post" action={provider.url}>
      <input type="hidden" name="csrfmiddlewaretoken" value={csrfToken()} />
      <input type="hidden" name="next" value={query.size ? `${pathname}?${query}` : pathname} />
      <input type="hidden" name="process" value={process} />
      <Button type="submit" variant="default" fullWidth>
        {process === "login" ? "Continue with" : "Connect"} {provider.name}
      </Button>
    </form>
  );
}
