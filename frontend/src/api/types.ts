import type { components } from "./schema";

type Schemas = components["schemas"];

export type Session = Schemas["Session"];
export type Role = Project["role"];
export type Project = Schemas["Project"];
export type Upload = Schemas["Upload"];
export type Video = Schemas["Video"];
export type Clip = Schemas["Clip"];
export type Concept = Schemas["Concept"];
export type Label = Schemas["Label"];
export type Item = Schemas["Item"] & { second_opinion?: boolean };
export type Answer = NonNullable<Label["answer"]>;
export type Verdict = Schemas["SignOff"]["verdict"];
export type FeedName = NonNullable<Schemas["AskFeedRequest"]["feed"]>;
export type Version = Schemas["Version"];
export type NewToken = Schemas["TokenRequest"];
export type ProjectChange = Schemas["PatchedProjectRequest"];
export type Job = Schemas["Job"];
export type Purpose = NonNullable<Schemas["NewUploadRequest"]["purpose"]>;
export type ConceptScore = Schemas["ConceptScore"];
export type ReviewItem = Schemas["ReviewItem"];
export type ReviewPage = Schemas["ReviewPage"];
