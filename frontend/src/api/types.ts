import type { components } from "./schema";

type Schemas = components["schemas"];

export type Session = Schemas["Session"];
export type Role = Schemas["Role"];
export type Project = Schemas["Project"];
export type Upload = Schemas["Upload"];
export type Video = Schemas["Video"];
export type Clip = Schemas["Clip"];
export type Concept = Schemas["Concept"];
export type Label = Schemas["Label"];
export type Item = Schemas["Item"];
export type Answer = Schemas["Answer"];
export type Verdict = Schemas["Verdict"];
export type FeedName = Schemas["FeedName"];
export type Version = Schemas["Version"];
export type NewToken = Schemas["TokenRequest"];
export type ProjectChange = Schemas["PatchedProjectRequest"];
export type Job = Schemas["Job"];
export type Purpose = Schemas["Purpose"];
export type ConceptScore = Schemas["ConceptScore"];
export type ReviewItem = Schemas["ReviewItem"];
export type ReviewPage = Schemas["ReviewPage"];
