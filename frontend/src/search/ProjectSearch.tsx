import { Button, Group } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";

import { ClipGrid } from "../clips/ClipGrid";
import { useCursor } from "../clips/useCursor";
import { NewConcept } from "../concepts/ConceptForm";
import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { Page } from "../ui/Page";
import { Hint } from "../ui/states";
import { SearchBar } from "./SearchBar";
import { SearchResults } from "./SearchResults";
import { useSearch, type Search } from "./useSearch";

function Hits({ search }: { search: Search }) {
  const cursor = useCursor(search.items.map((item) => item.clip.id));
  return (
    <ClipGrid
      items={search.items}
      cursor={cursor}
      pager={search.query}
      decorate={(item) => ({ figure: item.score?.toFixed(2) })}
    />
  );
}

export function ProjectSearch() {
  const project = useProject();
  const { write } = useRights();
  const search = useSearch("projects", project.id);
  const [creating, { open, close }] = useDisclosure();
  const text = search.wanted && "text" in search.wanted ? search.wanted.text : null;
  return (
    <Page title={`Search · ${project.name}`}>
      <SearchBar search={search} />
      {write && text && (
        <Group gap="xs">
          <Hint>To answer yes or no on these clips and train a classifier,</Hint>
          <Button size="compact-sm" variant="light" onClick={open}>
            Make this a concept
          </Button>
          <NewConcept opened={creating} onClose={close} phrase={text} />
        </Group>
      )}
      <SearchResults search={search}>
        <Hits search={search} />
      </SearchResults>
    </Page>
  );
}
