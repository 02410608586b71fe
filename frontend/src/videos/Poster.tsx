import { Center, Image } from "@mantine/core";
import { IconMovie } from "@tabler/icons-react";

export function Poster({ url }: { url: string | null | undefined }) {
  return (
    <Center
      bg={url ? "#101113" : "var(--mantine-color-default-hover)"}
      style={{ aspectRatio: "16 / 9", overflow: "hidden" }}
    >
      {url ? (
        <Image src={url} alt="" h="100%" fit="contain" loading="lazy" />
      ) : (
        <IconMovie size={32} stroke={1} color="var(--mantine-color-dimmed)" />
      )}
    </Center>
  );
}
