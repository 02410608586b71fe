import { queryOptions } from "@tanstack/react-query";
import { createContext, use } from "react";

import { api, body } from "../api/client";
import type { Role, Session } from "../api/types";
import { ProjectContext } from "../projects/project";

export const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: () => body(api.GET("/api/v1/session/")),
});

export interface SignedIn extends Session {
  user: NonNullable<Session["user"]>;
  organization: NonNullable<Session["organization"]>;
  role: Role;
}

export const SessionContext = createContext<SignedIn | null>(null);

/** For screens behind the sign-in, where there is always a user and an organization. */
export function useSession(): SignedIn {
  return use(SessionContext)!;
}

/** In rising order. */
export const ROLES: Record<Role, string> = {
  guest: "Sees only the projects in which they are given a role.",
  viewer: "Searches and reads, and changes nothing.",
  annotator: "Uploads, labels and deploys.",
  reviewer: "Does what an annotator does, and signs off other members’ labels.",
  owner: "Does everything, and manages members and settings.",
};

export function rolesUpTo(role: Role): Role[] {
  const roles = Object.keys(ROLES) as Role[];
  return roles.slice(0, roles.indexOf(role) + 1);
}

/** What to offer, here in the project or else in the organization. The server has the last word. */
export function useRights() {
  const { role } = useSession();
  const held = rolesUpTo(use(ProjectContext)?.role ?? role);
  return {
    read: held.includes("viewer"),
    write: held.includes("annotator"),
    review: held.includes("reviewer"),
    own: held.includes("owner"),
  };
}

/** Loads the app afresh, so that nothing of one person or organization is left for the next. */
export function startOver(): void {
  location.assign("/");
}
