import { createBrowserRouter, Navigate } from "react-router";

import { ConceptsPage } from "../concepts/ConceptsPage";
import { Workspace } from "../concepts/Workspace";
import { DeployStep } from "../deploy/DeployStep";
import { LearnStep } from "../learn/LearnStep";
import { AccountPage } from "../organization/AccountPage";
import { MembersPage } from "../organization/MembersPage";
import { OrganizationLayout } from "../organization/OrganizationLayout";
import { TokensPage } from "../organization/TokensPage";
import { ProjectHome, ProjectLayout } from "../projects/ProjectLayout";
import { ProjectsPage } from "../projects/ProjectsPage";
import { SettingsPage } from "../projects/SettingsPage";
import { ReviewStep } from "../review/ReviewStep";
import { ProjectSearch } from "../search/ProjectSearch";
import { SearchStep } from "../search/SearchStep";
import { Gate } from "../session/Gate";
import { JoinPage } from "../session/JoinPage";
import { VideoPage } from "../videos/VideoPage";
import { VideosPage } from "../videos/VideosPage";
import { Crashed, NotFound } from "./DeadEnds";
import { Shell } from "./Shell";

const concept = [
  { index: true, element: <Navigate to="search" replace /> },
  { path: "search", Component: SearchStep },
  { path: "learn", Component: LearnStep },
  { path: "review", Component: ReviewStep },
  { path: "deploy", Component: DeployStep },
];

const project = [
  { index: true, Component: ProjectHome },
  { path: "videos", Component: VideosPage },
  { path: "videos/:video", Component: VideoPage },
  { path: "search", Component: ProjectSearch },
  { path: "concepts", Component: ConceptsPage },
  { path: "concepts/:concept", Component: Workspace, children: concept },
  { path: "settings", Component: SettingsPage },
];

const organization = [
  { index: true, element: <Navigate to="members" replace /> },
  { path: "members", Component: MembersPage },
  { path: "tokens", Component: TokensPage },
  { path: "account", Component: AccountPage },
];

export const router = createBrowserRouter([
  { path: "join/:secret", Component: JoinPage, ErrorBoundary: Crashed },
  {
    element: (
      <Gate>
        <Shell />
      </Gate>
    ),
    ErrorBoundary: Crashed,
    children: [
      { index: true, Component: ProjectsPage },
      { path: "projects/:project", Component: ProjectLayout, children: project },
      { path: "organization", Component: OrganizationLayout, children: organization },
      { path: "*", Component: NotFound },
    ],
  },
]);
