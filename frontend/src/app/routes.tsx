import { createBrowserRouter, Navigate } from "react-router";

import { AuditPage } from "../audits/AuditPage";
import { AuditStep } from "../audits/AuditStep";
import { BucketsPage } from "../buckets/BucketsPage";
import { CameraPage } from "../cameras/CameraPage";
import { CamerasPage } from "../cameras/CamerasPage";
import { QueueStep } from "../cameras/QueueStep";
import { ConceptsPage } from "../concepts/ConceptsPage";
import { Workspace } from "../concepts/Workspace";
import { DeployStep } from "../deploy/DeployStep";
import { CountStep } from "../detector/CountStep";
import { DetectorStep } from "../detector/DetectorStep";
import { ReportPage } from "../detector/ReportPage";
import { ScanPage } from "../detector/ScanPage";
import { EditorPage } from "../editor/EditorPage";
import { ExchangePage } from "../exchange/ExchangePage";
import { ClassesStep } from "../frames/ClassesStep";
import { FramesLayout } from "../frames/FramesLayout";
import { SampleStep } from "../frames/SampleStep";
import { GuidelinesStep } from "../guidelines/GuidelinesStep";
import { LearnStep } from "../learn/LearnStep";
import { MaskEditorPage } from "../masks/MaskEditorPage";
import { MasksStep } from "../masks/MasksStep";
import { MonitorStep } from "../monitor/MonitorStep";
import { AccountPage } from "../organization/AccountPage";
import { AuditLogPage } from "../organization/AuditLogPage";
import { MembersPage } from "../organization/MembersPage";
import { OrganizationHome, OrganizationLayout } from "../organization/OrganizationLayout";
import { OrganizationSettings } from "../organization/OrganizationSettings";
import { TokensPage } from "../organization/TokensPage";
import { OverviewPage } from "../projects/OverviewPage";
import { ProjectHome, ProjectLayout } from "../projects/ProjectLayout";
import { ProjectRoles } from "../projects/ProjectRoles";
import { ProjectsPage } from "../projects/ProjectsPage";
import { SettingsLayout } from "../projects/SettingsLayout";
import { SettingsPage } from "../projects/SettingsPage";
import { ReviewStep } from "../review/ReviewStep";
import { ProjectSearch } from "../search/ProjectSearch";
import { QueryPage } from "../search/QueryPage";
import { SearchStep } from "../search/SearchStep";
import { Gate } from "../session/Gate";
import { JoinPage } from "../session/JoinPage";
import { ForgottenPasswordPage, NewPasswordPage } from "../session/PasswordReset";
import { TrackReviewStep } from "../track-review/TrackReviewStep";
import { VersionPage } from "../versions/VersionPage";
import { VideoPage } from "../videos/VideoPage";
import { VideosPage } from "../videos/VideosPage";
import { WebhooksPage } from "../webhooks/WebhooksPage";
import { Crashed, NotFound } from "./DeadEnds";
import { Shell } from "./Shell";

const concept = [
  { index: true, element: <Navigate to="search" replace /> },
  { path: "search", Component: SearchStep },
  { path: "learn", Component: LearnStep },
  { path: "review", Component: ReviewStep },
  { path: "guidelines", Component: GuidelinesStep },
  { path: "deploy", Component: DeployStep },
  { path: "deploy/:version", Component: VersionPage },
  { path: "audit", Component: AuditStep },
  { path: "audit/:audit", Component: AuditPage },
  { path: "monitor", Component: MonitorStep },
];

const frames = [
  { index: true, element: <Navigate to="sample" replace /> },
  { path: "sample", Component: SampleStep },
  { path: "queue", Component: QueueStep },
  { path: "editor/:video", Component: EditorPage },
  { path: "mask-editor/:video", Component: MaskEditorPage },
  { path: "masks", Component: MasksStep },
  { path: "review", Component: TrackReviewStep },
  { path: "detector", Component: DetectorStep },
  { path: "detector/:version", Component: ReportPage },
  { path: "count", Component: CountStep },
  { path: "count/:scan", Component: ScanPage },
  { path: "classes", Component: ClassesStep },
  { path: "guidelines", Component: GuidelinesStep },
];

const settings = [
  { index: true, element: <Navigate to="general" replace /> },
  { path: "general", Component: SettingsPage },
  { path: "roles", Component: ProjectRoles },
  { path: "webhooks", Component: WebhooksPage },
  { path: "buckets", Component: BucketsPage },
];

const project = [
  { index: true, Component: ProjectHome },
  { path: "videos", Component: VideosPage },
  { path: "videos/:video", Component: VideoPage },
  { path: "search", Component: ProjectSearch },
  { path: "concepts", Component: ConceptsPage },
  { path: "concepts/:concept", Component: Workspace, children: concept },
  { path: "query", Component: QueryPage },
  { path: "frames", Component: FramesLayout, children: frames },
  { path: "cameras", Component: CamerasPage },
  { path: "cameras/:camera", Component: CameraPage },
  { path: "exchange", Component: ExchangePage },
  { path: "settings", Component: SettingsLayout, children: settings },
];

const organization = [
  { index: true, Component: OrganizationHome },
  { path: "members", Component: MembersPage },
  { path: "tokens", Component: TokensPage },
  { path: "log", Component: AuditLogPage },
  { path: "settings", Component: OrganizationSettings },
  { path: "account", Component: AccountPage },
];

export const router = createBrowserRouter([
  { path: "join/:secret", Component: JoinPage, ErrorBoundary: Crashed },
  { path: "reset", Component: ForgottenPasswordPage, ErrorBoundary: Crashed },
  { path: "reset/:secret", Component: NewPasswordPage, ErrorBoundary: Crashed },
  {
    element: (
      <Gate>
        <Shell />
      </Gate>
    ),
    ErrorBoundary: Crashed,
    children: [
      { index: true, Component: ProjectsPage },
      { path: "overview", Component: OverviewPage },
      { path: "projects/:project", Component: ProjectLayout, children: project },
      { path: "organization", Component: OrganizationLayout, children: organization },
      { path: "*", Component: NotFound },
    ],
  },
]);
