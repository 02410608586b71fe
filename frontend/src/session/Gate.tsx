import { Anchor, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { OutboxProvider } from "../labels/OutboxProvider";
import { NewOrganizationForm } from "../organization/NewOrganizationForm";
import { Loaded } from "../ui/states";
import { Doorway } from "./Doorway";
import { SessionContext, sessionQuery } from "./session";
import { SignInForm } from "./SignInForm";
import { useSignOut } from "./useSignOut";

/** Asks for the sign-in at whatever URL was opened, so that the same screen comes back afterwards. */
export function Gate({ children }: { children: ReactNode }) {
  const session = useQuery(sessionQuery);
  const signOut = useSignOut();
  return (
    <Loaded query={session}>
      {({ user, organization, organizations, role }) => {
        if (!user) {
          return (
            <Doorway title="Sign in">
              <SignInForm />
              <Text size="xs" c="dimmed">
                No account? Ask an owner for an invitation link. The first owner’s sign-in is printed by{" "}
                <code>va up</code>.
              </Text>
            </Doorway>
          );
        }
        if (!organization || !role) {
          return (
            <Doorway title="You are in no organization">
              <Text size="sm">Open an invitation link, or start one of your own.</Text>
              <NewOrganizationForm />
              <Anchor component="button" size="sm" ta="left" onClick={signOut}>
                Sign out
              </Anchor>
            </Doorway>
          );
        }
        return (
          <OutboxProvider key={`${user.id}:${organization.id}`} user={user.id} organization={organization.id}>
            <SessionContext value={{ user, organization, organizations, role }}>{children}</SessionContext>
          </OutboxProvider>
        );
      }}
    </Loaded>
  );
}
