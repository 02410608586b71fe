import { Button, FileButton, Group, Image, Kbd, Text, TextInput, Tooltip } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { IconPhoto, IconSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useCallback, useRef } from "react";

import { api, body } from "../api/client";
import { byId } from "../api/paging";
import { clipSpan } from "../clips/ClipCard";
import { useKeys } from "../keys/useKeys";
import type { Search } from "./useSearch";

function LikeClip({ id }: { id: number }) {
  const clip = useQuery({
    queryKey: ["clip", id],
    queryFn: () => body(api.GET("/api/v1/clips/{id}/", byId(id))),
  }).data;
  return (
    <Group gap="xs" h={36}>
      {clip && <Image src={clip.thumbnail_url} alt="" h={36} w="auto" radius="sm" />}
      <Text size="sm">More like {clip ? `${clip.video}, ${clipSpan(clip)}` : "this clip"}</Text>
    </Group>
  );
}

function LikePicture({ picture }: { picture: File }) {
  const show = useCallback(
    (image: HTMLImageElement) => {
      const url = URL.createObjectURL(picture);
      image.src = url;
      return () => URL.revokeObjectURL(url);
    },
    [picture],
  );
  return (
    <Group gap="xs" h={36}>
      <Image ref={show} alt="" h={36} w="auto" radius="sm" />
      <Text size="sm">More like {picture.name}</Text>
    </Group>
  );
}

export function SearchBar({ search, phrases = [] }: { search: Search; phrases?: string[] }) {
  const { wanted, byText, byPicture } = search;
  const input = useRef<HTMLInputElement>(null);
  const text = wanted && "text" in wanted ? wanted.text : "";
  useKeys("Search", [{ keys: ["/"], does: "Type a search", run: () => input.current?.select() }]);

  function takePicture(event: Event, transfer: DataTransfer | null) {
    const picture = transfer?.files[0];
    if (!picture) return;
    event.preventDefault();
    byPicture(picture);
  }
  useWindowEvent("paste", (event) => takePicture(event, event.clipboardData));
  useWindowEvent("drop", (event) => takePicture(event, event.dataTransfer));
  useWindowEvent("dragenter", (event) => event.preventDefault());
  useWindowEvent("dragover", (event) => event.preventDefault());

  return (
    <>
      <form
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          const typed = input.current!.value.trim();
          if (typed) byText(typed);
        }}
      >
        <Group gap="xs" wrap="nowrap">
          <TextInput
            key={search.identity}
            ref={input}
            flex={1}
            aria-label="Search"
            placeholder="Describe what is in the picture, and press Enter"
            autoFocus={!wanted}
            defaultValue={text}
            leftSection={<IconSearch size={16} />}
            rightSection={<Kbd size="xs">/</Kbd>}
            onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
          />
          <FileButton
            key={`picture-${search.identity}`}
            accept="image/*"
            onChange={(file) => file && byPicture(file)}
          >
            {(props) => (
              <Tooltip label="Choose a picture, or drop or paste one anywhere">
                <Button {...props} variant="default" leftSection={<IconPhoto size={16} />}>
                  By picture
                </Button>
              </Tooltip>
            )}
          </FileButton>
        </Group>
      </form>
      {phrases.some((phrase) => phrase !== text) && (
        <Group gap={6} role="group" aria-label="Phrases">
          {phrases.map((phrase) => (
            <Button
              key={phrase}
              size="compact-xs"
              radius="xl"
              fw={500}
              variant={phrase === text ? "light" : "default"}
              onClick={() => byText(phrase)}
            >
              {phrase}
            </Button>
          ))}
        </Group>
      )}
      {wanted && "clip" in wanted && <LikeClip id={wanted.clip} />}
      {wanted && "picture" in wanted && <LikePicture picture={wanted.picture} />}
    </>
  );
}
