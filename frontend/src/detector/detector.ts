import { useQuery } from "@tanstack/react-query";

import { api } from "../api/client";
import { allRows } from "../api/paging";
import type { DetectorVersion } from "../api/types";
import { useProject } from "../projects/project";
import { count } from "../ui/format";
import { pollAfter } from "../versions/versions";

/** Newest first. */
export function useDetectorVersions() {
  const { id } = useProject();
  return useQuery({
    queryKey: ["versions", "detector", id],
    queryFn: () =>
      allRows((query) =>
        api.GET("/api/v1/projects/{id}/detector/versions/", { params: { path: { id }, query } }),
      ),
    refetchInterval: ({ state }) => pollAfter(state.data),
  });
}

export function framesOf({ frames, empty_frames, solo }: DetectorVersion): string {
  return `${count(frames, "frame")}, ${empty_frames} empty, ${solo ? "solo" : "signed off"}`;
}

/** Such as "Bottle, cap: missing". */
export function described(name: string | undefined, attributes: Record<string, string>): string {
  return [name ?? "Object", ...Object.entries(attributes).map((pair) => pair.join(": "))].join(", ");
}

/** Of a figure that is about a class or, with an attribute, about its objects with one value. */
export function subjectOf(
  name: string | undefined,
  { attribute, value }: { attribute: string; value: string },
) {
  return described(name, attribute ? { [attribute]: value } : {});
}

export function nameIn(version: DetectorVersion, objectClass: number): string | undefined {
  return version.classes.find(({ id }) => id === objectClass)?.name;
}
