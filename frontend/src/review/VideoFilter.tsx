import { Select } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, body } from "../api/client";
import { useProject } from "../projects/project";
import { videoQuery } from "../videos/video";

export function VideoFilter({
  value,
  onChange,
  placeholder = "In any video",
}: {
  value: number | undefined;
  onChange: (id: string) => void;
  placeholder?: string;
}) {
  const { id } = useProject();
  const [typed, setTyped] = useState("");
  const chosen = useQuery({ ...videoQuery(value ?? 0), enabled: value !== undefined }).data;
  const [name] = useDebouncedValue(typed === chosen?.name ? "" : typed, 200);
  const found = useQuery({
    queryKey: ["video-names", id, name],
    queryFn: () =>
      body(
        api.GET("/api/v1/projects/{id}/videos/", { params: { path: { id }, query: { name, limit: 20 } } }),
      ),
    placeholderData: keepPreviousData,
  }).data;
  const videos = [
    ...(chosen ? [chosen] : []),
    ...(found?.results.filter((video) => video.id !== chosen?.id) ?? []),
  ];
  return (
    <Select
      size="xs"
      w={160}
      aria-label="Video"
      placeholder={placeholder}
      nothingFoundMessage="No such video"
      searchable
      clearable
      data={videos.map((video) => ({ value: String(video.id), label: video.name }))}
      value={value ? String(value) : null}
      onSearchChange={setTyped}
      onChange={(picked) => onChange(picked ?? "")}
    />
  );
}
