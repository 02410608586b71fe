import { Anchor, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { OutboxProvider } from "../labels/OutboxProvider";
import { NewOrganizationForm } from "../organization/NewOrganizationForm";
import { useRestoreOrganization } from "../organization/OrganizationSwitcher";
import { Restorable } from "../ui/Restorable";
import { Loaded } from "../ui/states";
import { Doorway } from "./Doorway";
import { SessionContext, sessionQuery } from "./session";
import { SignInForm } from "./SignInForm";
import { SingleSignOn } from "./SingleSignOn";
import { useSignOut } from "./useSignOut";

/** Asks for the sign-in at whatever URL was opened, so that the same screen comes back afterwards. */
export function Gate({ children }: { children: ReactNode }) {
  const session = useQuery(sessionQuery);
  const signOut = useSignOut();
  const restore = useRestoreOrganization();
  return (
    <Loaded query={session}>
      {(data) => {
        const { user, organization, role } = data;
        if (!user) {
          return (
            <Doorway title="Sign in">
              <SignInForm />
              <SingleSignOn process="login" />
              <Anchor component={Link} to="/reset" size="sm">
                Forgot your password?
              </Anchor>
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
              <Restorable
                title="Deleted organizations"
                rows={data.deleted_organizations}
                onRestore={restore.mutate}
              />
              <Anchor component="button" size="sm" ta="left" onClick={signOut}>
                Sign out
              </Anchor>
            </Doorway>
          );
        }
        return (
          <OutboxProvider key={`${user.id}:${organization.id}`} user={user.id} organization={organization.id}>
            <SessionContext value={{ ...data, user, organization, role }}>{children}</SessionContext>
          </OutboxProvider>
        );
      }}
    </Loaded>
  );
}
