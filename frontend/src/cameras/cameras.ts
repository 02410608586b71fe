import { queryOptions } from "@tanstack/react-query";

import { api, body } from "../api/client";
import { allRows, byId } from "../api/paging";

export function camerasQuery(id: number) {
  return queryOptions({
    queryKey: ["cameras", id],
    queryFn: () =>
      allRows((query) => api.GET("/api/v1/projects/{id}/cameras/", { params: { path: { id }, query } })),
  });
}

export function cameraQuery(id: number) {
  return queryOptions({
    queryKey: ["camera", id],
    queryFn: async () => {
      const camera = await body(api.GET("/api/v1/cameras/{id}/", byId(id)));
      // The picture comes first, so that new boxes are never drawn on the old one.
      if (camera.latest) await Object.assign(new Image(), { src: camera.latest.url }).decode().catch(String);
      return camera;
    },
    refetchInterval: 1000,
  });
}

export function rulesQuery(id: number) {
  return queryOptions({
    queryKey: ["alert-rules", id],
    queryFn: () =>
      allRows((query) => api.GET("/api/v1/cameras/{id}/rules/", { params: { path: { id }, query } })),
  });
}

export function queueQuery(id: number, name = "camera-queue") {
  return queryOptions({
    queryKey: [name, id],
    queryFn: () =>
      allRows((position) =>
        api.GET("/api/v1/projects/{id}/camera-queue/", {
          params: { path: { id }, query: { limit: 1000, ...position } },
        }),
      ),
  });
}

export function toTheSecond(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}
